// The page's language and texts. The page chooses them until the player runs, and the player then.
// A text is written in English, as the `msgid` of app/locale/catalogues: as the first argument of
// `translate`, or as the content of a `data-message` element, or the label of a `data-label` one.

import type { SiteStory } from "./manifest.js";
import { readManifest, setText } from "./page.js";
import { store } from "./store.js";

const RIGHT_TO_LEFT_LANGUAGE = /^(ar|ckb|dv|fa|he|ps|sd|ug|ur|yi)\b/;

const manifest = readManifest(document);
/** Dispatches `change` after the language has changed. */
export const languageEvents = new EventTarget();
let texts: Record<string, string> = {};

/** Returns the parent's choice in the player's settings. It is "" for stories as they are written. */
function readChosenLanguage(): string | undefined {
  try {
    const code = /\blanguage: *"(.*?)"/.exec(store.load("settings.ron") ?? "")?.[1];
    return code === "auto" ? undefined : code?.replaceAll("_", "-");
  } catch {
    // The browser has disabled storage.
    return undefined;
  }
}

function listPreferences(): readonly string[] {
  const code = readChosenLanguage();
  return code === undefined ? navigator.languages : [code];
}

/** Returns the closest of `tags` to the first of `preferences` that any of them suits. */
function findBestLanguage(preferences: readonly string[], tags: string[]): string | undefined {
  const getPrimary = (tag: string): string => tag.replace(/-.*/, "");
  for (const preference of preferences.map((tag) => tag.toLowerCase())) {
    const match =
      tags.find((tag) => tag.toLowerCase() === preference) ??
      tags.find((tag) => tag === getPrimary(preference)) ??
      tags.find((tag) => getPrimary(tag) === getPrimary(preference));
    if (match) return match;
  }
  return undefined;
}

/** Returns the tag of the language in which `story` is captioned and spoken. */
export function selectStoryLanguage(story: SiteStory): string {
  const tags = [story.language, ...Object.keys(story.translatedTitles)];
  return findBestLanguage(listPreferences(), tags) ?? story.language;
}

/** Returns the title of `story` in the language of its captions, and that language. */
export function translateTitle(story: SiteStory): { title: string; language: string } {
  const language = selectStoryLanguage(story);
  return { title: story.translatedTitles[language] || story.title, language };
}

/** Returns the text `id` in the page's language, with `values` for its `{placeholders}`. */
export function translate(id: string, values: Record<string, string | number> = {}): string {
  return (texts[id] ?? id).replace(/\{(\w+)\}/g, (match, name: string) =>
    String(values[name] ?? match),
  );
}

/** Translates the marked elements under `root`. Each keeps its English in its attribute. */
export function translateElements(root: ParentNode): void {
  for (const element of root.querySelectorAll<HTMLElement>("[data-message]")) {
    // A line break that no indentation follows is part of the text.
    const id = (element.dataset.message ||= element.textContent.replace(/\s*\n +/g, " ").trim());
    setText(element, translate(id));
  }
  for (const element of root.querySelectorAll<HTMLElement>("[data-label]")) {
    const id = (element.dataset.label ||= element.getAttribute("aria-label") ?? "");
    element.setAttribute("aria-label", translate(id));
  }
}

export function setLanguage(tag: string, translations: Record<string, string>): void {
  texts = translations;
  document.documentElement.lang = document.body.lang = tag;
  // The shelf keeps its direction, because the player's own is not mirrored.
  for (const dialog of document.querySelectorAll("dialog"))
    dialog.dir = RIGHT_TO_LEFT_LANGUAGE.test(tag) ? "rtl" : "ltr";
  translateElements(document);
  languageEvents.dispatchEvent(new Event("change"));
}

/** Selects the language as app/player/src/session/language.rs does, before the player has loaded. */
export function selectInitialLanguage(): void {
  const code = readChosenLanguage();
  const chosenTags = code === undefined ? [] : [code || manifest.language];
  const preferences = [...chosenTags, ...navigator.languages, manifest.language];
  const tag = findBestLanguage(preferences, Object.keys(manifest.texts)) ?? "en";
  setLanguage(tag, manifest.texts[tag] ?? {});
}
