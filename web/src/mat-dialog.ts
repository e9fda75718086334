// The dialog that offers each story's mat, as a PDF or on the screen.

import { translate, translateElements, translateTitle } from "./language.js";
import type { SiteStory } from "./manifest.js";
import { addDownloadListener } from "./mat-download.js";
import { listPaperSizes } from "./mat-paper.js";
import { MatScreen } from "./mat-screen.js";
import { ROOT_URL, getElement, readManifest } from "./page.js";

/** The query parameter that opens the dialog. Its value, if any, is the story to list first. */
const MAT_PARAMETER = "mat";

const { stories } = readManifest(document);
const dialog = getElement<HTMLDialogElement>("mats");
const matScreen = new MatScreen();

function describeContents({ hasCards, hasTiles }: SiteStory): string {
  if (hasCards && hasTiles)
    return translate("The mat is page 1. The cards and tiles are optional.");
  if (hasCards) return translate("The mat is page 1. The cards are optional.");
  if (hasTiles) return translate("The mat is page 1. The tiles are optional.");
  return translate("The mat is page 1.");
}

function createListItem(story: SiteStory): Node {
  const item = document.importNode(getElement<HTMLTemplateElement>("mat-template").content, true);
  const findElement = <Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
  ): HTMLElementTagNameMap[Tag] => item.querySelector(tag) as HTMLElementTagNameMap[Tag];

  translateElements(item);
  const { title, language } = translateTitle(story);
  const printPaths = story.translatedPrintPaths[document.documentElement.lang] ?? story.printPaths;
  const image = findElement("img");
  image.src = new URL(story.matPath, ROOT_URL).href;
  image.onerror = (): void => image.remove();
  Object.assign(findElement("h3"), { textContent: title, lang: language });
  findElement("p").textContent = describeContents(story);
  for (const [index, paperSize] of listPaperSizes(navigator.language).entries()) {
    const link = item.querySelectorAll("a")[index] as HTMLAnchorElement;
    link.href = new URL(printPaths[paperSize], ROOT_URL).href;
    const paper = paperSize === "a4" ? "A4" : translate("Letter");
    // The browser replaces any character that the file system forbids.
    link.download = `${translate("{title} - mat ({paper})", { title, paper })}.pdf`;
    link.append(paper);
    link.setAttribute("aria-label", translate("{paper} PDF: {title}", { title, paper }));
    addDownloadListener(link, findElement("output"));
  }
  const button = findElement("button");
  button.setAttribute("aria-label", `${button.textContent.trim()}: ${title}`);
  button.onclick = (): void => matScreen.showStory({ ...story, title });
  return item;
}

/** Lists the story named `firstName` before the others. The images are requested only now. */
function showDialog(firstName: string | null | undefined): void {
  const orderedStories = [
    ...stories.filter(({ name }) => name === firstName),
    ...stories.filter(({ name }) => name !== firstName),
  ];
  getElement("mat-list").replaceChildren(...orderedStories.map(createListItem));
  dialog.showModal();
  dialog.scrollTop = 0;
}

/** Connects the "Get the mat" button. */
export function installMatDialog(): void {
  getElement("mat-tip-one").hidden = stories.length < 2;
  getElement("get-mat").onclick = (): void =>
    showDialog(document.body.dataset.story ?? new URLSearchParams(location.search).get("story"));
}

/** Shows the dialog if the page's URL requests it. Resolves once no dialog is open. */
export async function showLinkedMatDialog(): Promise<void> {
  const url = new URL(location.href);
  const storyName = url.searchParams.get(MAT_PARAMETER);
  if (storyName === null) return;
  showDialog(storyName || url.searchParams.get("story"));
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  // A reload, or an app installed from this page, must not open the dialog again.
  url.searchParams.delete(MAT_PARAMETER);
  history.replaceState(history.state, "", url);
}
