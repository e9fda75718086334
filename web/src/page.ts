// The page's elements and location.

import type { BuildManifest } from "./manifest.js";

/** The scripts are in `builds/HASH`. */
export const ROOT_URL = new URL("../..", import.meta.url);

export function getElement<ElementType extends HTMLElement>(id: string): ElementType {
  return document.getElementById(id) as ElementType;
}

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Writes `text` only if it differs, because a live region announces every write. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Starts the browser's download of `url`, as a file called `fileName`. */
export function saveToDownloads(url: string, fileName: string): void {
  createElement("a", { href: url, download: fileName }).click();
}

export function readManifest(page: Document): BuildManifest {
  const element = page.getElementById("contents");
  if (!element) throw new Error(`the page at ${ROOT_URL.href} has no build manifest`);
  return JSON.parse(element.textContent) as BuildManifest;
}
