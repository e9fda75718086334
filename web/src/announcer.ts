// Live regions that repeat the canvas's captions, choices and notes for a screen reader.

import { translate } from "./language.js";
import { createElement, getElement, setText } from "./page.js";
import type { ScreenDescription } from "./screen-description.js";

export class Announcer {
  private readonly caption = getElement("caption");
  private readonly choices = getElement("choices");
  private readonly notes = getElement("notes");

  presentScreen({ screen, caption, buttons, notes }: ScreenDescription): void {
    this.caption.lang = caption?.language ?? document.documentElement.lang;
    setText(this.caption, caption?.text ?? "");
    const names = buttons.filter(({ isChoice }) => isChoice).map(({ name }) => name);
    const hasChoices = screen === "story" && names.length > 0;
    setText(
      this.choices,
      hasChoices ? translate("Choose: {choices}", { choices: names.join(" / ") }) : "",
    );
    presentNotes(this.notes, notes);
  }
}

/** Adds and removes paragraphs of `region`, so that only a new note is announced. */
export function presentNotes(region: HTMLElement, notes: string[]): void {
  const paragraphs = [...region.children];
  for (const paragraph of paragraphs)
    if (!notes.includes(paragraph.textContent)) paragraph.remove();
  for (const note of notes)
    if (!paragraphs.some(({ textContent }) => textContent === note))
      region.append(createElement("p", {}, note));
}
