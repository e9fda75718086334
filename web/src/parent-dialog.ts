// Shows the player's open parents' page in a dialog.

import { presentNotes } from "./announcer.js";
import { getElement, setText } from "./page.js";
import { type RowView, createButton, createRowView, getRowKey } from "./parent-rows.js";
import type { EventSender, ParentPage } from "./screen-description.js";

/** Taps are ignored for this long after a page changes, as the second half of a double tap. */
const TAP_DEBOUNCE_MS = 350;

export class ParentDialog {
  private readonly dialog = getElement<HTMLDialogElement>("parents");
  private readonly title = getElement("parents-title");
  private readonly rows = getElement("parents-rows");
  private readonly footer = getElement("parents-footer");
  /** The rows' views, by keys that ignore their values. */
  private views = new Map<string, RowView>();
  private debounceTimer: number | undefined;

  constructor(private readonly sendEvent: EventSender) {
    // Escape, or Android's Back.
    this.dialog.oncancel = (): void => sendEvent("closeMenu");
    this.dialog.onclick = ({ target }): void => {
      if (this.dialog.classList.contains("debouncing")) return;
      if (!(target as Element).closest("button, input, label")) sendEvent("background");
    };
    this.dialog.onkeydown = (event): void => this.handleKey(event);
  }

  /** `notes` are the ones on the canvas, which the dialog covers. */
  presentPage(page: ParentPage | null, notes: string[]): void {
    if (!page) {
      this.title.textContent = "";
      return this.dialog.close();
    }
    const isNewPage = this.title.textContent !== page.title;
    if (isNewPage) this.views.clear();
    setText(this.title, page.title);
    presentNotes(getElement("parents-notes"), notes);

    const previousViews = this.views;
    this.views = new Map();
    const noteCount = page.rows.filter(({ kind }) => kind === "note").length;
    let noteIndex = 0;
    const rowElements = page.rows.map((row) => {
      const key = row.kind === "note" ? `note ${++noteIndex} of ${noteCount}` : getRowKey(row);
      const view = previousViews.get(key) ?? createRowView(row, this.sendEvent);
      this.views.set(key, view);
      view.update(row);
      return view.element;
    });
    syncChildren(this.rows, rowElements);

    if (!isNewPage) return;
    this.footer.replaceChildren(...page.footer.map((item) => createButton(item, this.sendEvent)));
    if (!this.dialog.open) this.dialog.showModal();
    this.title.focus();
    this.dialog.classList.add("debouncing");
    clearTimeout(this.debounceTimer);
    this.debounceTimer = setTimeout(
      () => this.dialog.classList.remove("debouncing"),
      TAP_DEBOUNCE_MS,
    );
    this.rows.parentElement?.scrollTo(0, 0);
  }

  /** Lets a keyboard type on the gate's keypad, and then submit with Enter. */
  private handleKey(event: KeyboardEvent): void {
    const id = /^\d$/.test(event.key) ? `Digit(${event.key})` : event.key;
    const button = this.findButton(id);
    if (!button || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    button.click();
    this.findButton("Submit")?.focus();
  }

  private findButton(id: string): HTMLButtonElement | undefined {
    return [...this.dialog.querySelectorAll("button")].find(({ dataset }) => dataset.id === id);
  }
}

/** Makes `elements` the children of `parent` without moving any, which would take its focus. */
function syncChildren(parent: HTMLElement, elements: HTMLElement[]): void {
  for (const child of [...parent.children])
    if (!elements.includes(child as HTMLElement)) child.remove();
  for (const [index, element] of elements.entries())
    if (!element.isConnected) parent.insertBefore(element, parent.children[index] ?? null);
}
