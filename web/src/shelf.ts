// The shelf that is shown while the player loads. shelf.css gives it the layout of the player's
// own, in app/player/src/ui/opening, as that is before the camera has been requested.

import { translateTitle } from "./language.js";
import type { BuildManifest, SiteStory } from "./manifest.js";
import { markBookReadiness } from "./offline-status.js";
import { ROOT_URL, getElement, readManifest } from "./page.js";

/** The size of the first page of the player's shelf. */
const MAX_BOOK_COUNT = 5;

export class LoadingShelf {
  readonly element = getElement("shelf");
  /** The story whose book was tapped last. */
  selectedStory: SiteStory | undefined;
  private readonly books: Map<SiteStory, HTMLElement>;

  /** `onTap` receives no story for a tap beside the books, unless there is only one book. */
  constructor(
    stories: SiteStory[],
    private readonly onTap: (story: SiteStory | undefined) => void,
  ) {
    this.books = new Map(
      stories.slice(0, MAX_BOOK_COUNT).map((story) => [story, createBook(story)]),
    );
    // The player adds the album in one more cell. On a wide shelf, a single book stays in the centre.
    const cellCount = this.books.size + 1;
    const portraitColumnCount = cellCount > 4 ? 3 : Math.min(this.books.size, 2);
    for (const [name, value] of Object.entries({
      "--landscape-columns": this.books.size === 1 ? 1 : cellCount,
      "--portrait-columns": portraitColumnCount,
      "--portrait-rows": Math.ceil(cellCount / portraitColumnCount),
    }))
      this.element.style.setProperty(name, String(value));
    showTitle(readManifest(document));
    for (const [story, book] of this.books) markBookReadiness(book, story.name);
    getElement("books").replaceChildren(...this.books.values());
    this.element.append(getElement("progress"));
    // A child's tap is often too long or too unsteady to be a click, and a keyboard only clicks.
    for (const eventName of ["pointerup", "click"])
      this.element.addEventListener(eventName, ({ target }) => this.handleTap(target as Node));
    this.element.hidden = false;
  }

  clearSelection(): void {
    this.selectedStory = undefined;
    for (const book of this.books.values()) book.removeAttribute("aria-pressed");
  }

  private handleTap(target: Node): void {
    const [story] =
      [...this.books].find(([, book]) => this.books.size === 1 || book.contains(target)) ?? [];
    if (this.selectedStory && (!story || story === this.selectedStory)) return;
    this.selectedStory = story;
    if (story)
      for (const [bookStory, book] of this.books)
        book.setAttribute("aria-pressed", String(bookStory === story));
    this.onTap(story);
  }
}

/** The page's logo is toy blocks that spell Picnic. Any other `title` replaces them with text. */
function showTitle({ title, language }: BuildManifest): void {
  const logo = getElement("logo");
  if (title === logo.getAttribute("aria-label")) return;
  logo.removeAttribute("aria-label");
  logo.className = "plain";
  logo.lang = language;
  logo.textContent = title;
  logo.style.setProperty("--size", String(Math.max(Math.min(150 / title.length, 6.5), 3)));
}

function createBook(story: SiteStory): HTMLElement {
  const { title, language } = translateTitle(story);
  const template = getElement<HTMLTemplateElement>("book-template");
  const book = document.importNode(template.content, true).firstElementChild as HTMLElement;
  const [cover, label] = book.children as unknown as [HTMLImageElement, HTMLElement];
  cover.src = new URL(story.coverPath, ROOT_URL).href;
  label.textContent = title;
  label.lang = language;
  label.style.setProperty("--size", String(Math.min(22 / Math.sqrt(title.length), 4.9)));
  return book;
}
