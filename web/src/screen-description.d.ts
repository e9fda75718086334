// The JSON that app/player/src/ui/host exchanges with the page.

export interface ScreenDescription {
  screen: "shelf" | "permission" | "search" | "story" | "bedtime" | "menu";
  /** Whether no story is open, although a menu or the bedtime screen may cover the shelf. */
  isAtShelf: boolean;
  /** The current story's name. */
  story: string | null;
  isLeftHanded: boolean;
  /** `language` is the tag of the language that the line is shown in. */
  caption: { text: string; language: string } | null;
  /** The texts on the canvas that a screen reader should read when they appear. */
  notes: string[];
  buttons: ScreenButton[];
  page: ParentPage | null;
}

/** A button that is drawn on the canvas. */
export interface ScreenButton {
  id: string;
  name: string;
  /** The name of a book's story. */
  story: string | null;
  isChoice: boolean;
  /** In thousandths of the screen. */
  bounds: [left: number, top: number, width: number, height: number];
}

export interface ParentPage {
  title: string;
  rows: PageRow[];
  footer: PageControl[];
}

/** The rows that app/player/src/ui/parents/page.rs describes. `facts` is only for the apps. */
export type PageRow =
  | { kind: "note"; text: string; isWarning: boolean }
  | { kind: "answer"; label: string; text: string }
  | { kind: "options" | "buttons"; label: string; controls: PageControl[] }
  | { kind: "switch"; control: PageControl }
  | { kind: "keys"; controls: PageControl[] }
  | { kind: "textInput"; label: string; text: string; maxLength: number };

export interface PageControl {
  id: string;
  label: string;
  style: "plain" | "primary" | "destructive";
  isSelected: boolean;
  isEnabled: boolean;
}

export type HostEvent =
  { press: string } | { text: string } | "background" | "closeMenu" | "showShelf";

export type EventSender = (event: HostEvent) => void;
