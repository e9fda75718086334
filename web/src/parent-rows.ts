// The form controls for each kind of row on a parents' page.

import { createElement, setText } from "./page.js";
import type { EventSender, PageControl, PageRow } from "./screen-description.js";

export interface RowView {
  element: HTMLElement;
  /** Shows the values of `row`, whose key is that of the row that created the view. */
  update(row: PageRow): void;
}

/** Returns a key that changes with anything but the row's values. */
export function getRowKey(row: PageRow): string {
  const isValue = (name: string): boolean =>
    name === "isSelected" || name === "text" || (row.kind === "answer" && name === "label");
  if (row.kind === "textInput") return row.label;
  return JSON.stringify(row, (name, value: unknown) => (isValue(name) ? undefined : value));
}

export function createButton(control: PageControl, sendEvent: EventSender): HTMLButtonElement {
  const { id, label, style, isEnabled } = control;
  const onclick = (): void => sendEvent({ press: id });
  const properties = { type: "button", className: `pill ${style}`, disabled: !isEnabled } as const;
  const button = createElement("button", { ...properties, onclick }, label);
  button.dataset.id = id;
  return button;
}

function createGroup(label: string, role: string, controls: HTMLElement[]): HTMLElement {
  return createElement(
    "div",
    { className: "row", role, ariaLabel: label },
    createElement("span", { className: "label", ariaHidden: "true" }, label),
    createElement("div", { className: "controls" }, ...controls),
  );
}

export function createRowView(row: PageRow, sendEvent: EventSender): RowView {
  const createView = <Row extends PageRow>(
    element: HTMLElement,
    update: (row: Row) => void = (): void => undefined,
  ): RowView => ({ element, update });
  const createInput = (
    { id }: PageControl,
    properties: Partial<HTMLInputElement>,
  ): HTMLInputElement =>
    createElement("input", { ...properties, onchange: () => sendEvent({ press: id }) });
  const createButtons = (controls: PageControl[]): HTMLElement[] =>
    controls.map((control) => createButton(control, sendEvent));

  switch (row.kind) {
    case "note": {
      const note = createElement("p", { className: "hint", role: "status" });
      return createView(note, ({ text, isWarning }: typeof row) => {
        setText(note, text);
        note.classList.toggle("warning", isWarning);
      });
    }
    case "answer": {
      const question = createElement("label", { htmlFor: "answer", ariaLive: "polite" });
      const answer = createElement("output", { id: "answer" });
      const element = createElement("p", { className: "answer" }, question, answer);
      return createView(element, ({ label, text }: typeof row) => {
        setText(question, label);
        setText(answer, text);
      });
    }
    case "options": {
      const inputs = row.controls.map((item) =>
        createInput(item, { type: "radio", name: row.label }),
      );
      const labels = inputs.map((input, index) =>
        createElement("label", { className: "pill" }, input, row.controls[index]?.label ?? ""),
      );
      return createView(createGroup(row.label, "radiogroup", labels), ({ controls }: typeof row) =>
        inputs.forEach((input, index) => (input.checked = !!controls[index]?.isSelected)),
      );
    }
    case "switch": {
      const input = createInput(row.control, { type: "checkbox", role: "switch" });
      const label = createElement("span", { className: "label" }, row.control.label);
      const element = createElement("label", { className: "row switch" }, label, input);
      return createView(element, ({ control }: typeof row) => (input.checked = control.isSelected));
    }
    case "buttons":
      return createView(createGroup(row.label, "group", createButtons(row.controls)));
    case "keys":
      return createView(
        createElement("div", { className: "keys" }, ...createButtons(row.controls)),
      );
    case "textInput": {
      const input = createElement("input", {
        type: "text",
        value: row.text,
        maxLength: row.maxLength,
        // Form history and spelling services must not receive a child's name.
        autocomplete: "off" as const,
        spellcheck: false,
        autocapitalize: "words",
        oninput: () => sendEvent({ text: input.value }),
      });
      const label = createElement("span", { className: "label" }, row.label);
      const element = createElement("label", { className: "row" }, label, input);
      // While the input has the focus, the player's text may be behind it.
      return createView(element, ({ text }: typeof row) => {
        if (input !== document.activeElement) input.value = text;
      });
    }
  }
}
