// An invisible, focusable button over each one that the player draws. Touches pass through them.

import { ALBUM_BUTTON_ID } from "./album-button.js";
import type { BuildManifest } from "./manifest.js";
import { markBookReadiness } from "./offline-status.js";
import { ROOT_URL, createElement, getElement, setText } from "./page.js";
import type { EventSender, ScreenButton } from "./screen-description.js";

/** Its touches do not pass through, because one on the canvas asks for the camera. */
const GATE_BUTTON_ID = "ParentGate";

export class ScreenButtons {
  private readonly container = getElement("screen-buttons");
  private readonly elements = new Map<string, HTMLButtonElement>();
  /** The focused button, after those that had the focus when they disappeared. */
  private readonly focusHistory = new Set<string>();

  constructor(
    private readonly manifest: BuildManifest,
    private readonly sendEvent: EventSender,
    private readonly unlockDevices: (isAlbumButton: boolean) => void,
  ) {}

  presentButtons(buttons: ScreenButton[]): void {
    for (const [id, element] of this.elements) {
      if (buttons.some((button) => button.id === id)) continue;
      if (element === document.activeElement) this.container.focus();
      element.remove();
      this.elements.delete(id);
    }
    let nextElement: HTMLElement | null = null;
    for (const button of [...buttons].reverse()) {
      // Moving a button that is already in the page would take its focus.
      const element: HTMLElement =
        this.elements.get(button.id) ??
        this.container.insertBefore(this.createButton(button), nextElement);
      setText(element.querySelector(".name") as HTMLElement, button.name);
      const [left, top, width, height] = button.bounds.map((value) => `${value / 10}%`);
      for (const [name, value] of Object.entries({ left, top, width, height }))
        element.style.setProperty(`--${name}`, value ?? "");
      nextElement = element;
    }
    this.restoreFocus();
  }

  /** Returns the focus to the button that opened a menu or a story, once that has closed. */
  private restoreFocus(): void {
    const id = [...this.focusHistory].find((item) => this.elements.has(item));
    const isFocusLost = [this.container, document.body].includes(
      document.activeElement as HTMLElement,
    );
    if (id === undefined || !isFocusLost) return;
    this.elements.get(id)?.focus();
    this.focusHistory.clear();
  }

  private createButton({ id, story, isChoice }: ScreenButton): HTMLButtonElement {
    const onclick = (): void => {
      if (id !== GATE_BUTTON_ID) this.unlockDevices(id === ALBUM_BUTTON_ID);
      this.sendEvent({ press: id });
    };
    const element = createElement(
      "button",
      { onclick },
      createElement("span", { className: "name" }),
    );
    element.dataset.id = id;
    element.onfocus = (): void => {
      for (const item of this.focusHistory)
        if (this.elements.has(item)) this.focusHistory.delete(item);
      if (!isChoice) this.focusHistory.add(id);
    };
    const coverPath = this.manifest.stories.find(({ name }) => name === story)?.coverPath;
    if (coverPath) {
      const src = new URL(coverPath, ROOT_URL).href;
      element.prepend(createElement("img", { loading: "lazy", alt: "", src }));
    }
    if (story) markBookReadiness(element, story);
    this.elements.set(id, element);
    return element;
  }
}
