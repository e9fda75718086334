// Shows which stories are ready offline: in a line for parents, and in a badge on each book.

import { languageEvents, translate } from "./language.js";
import { allowMeteredDownloads } from "./offline-connection.js";
import {
  type OfflineState,
  getOfflineState,
  offlineEvents,
  runningBuild,
  updateOfflineCopy,
} from "./offline-copy.js";
import { createElement, getElement, setText } from "./page.js";

type IconKind = "ready" | "saving" | "online-only";

const BADGE_TAG = "offline-badge";
const EVENT_SOURCES = [offlineEvents, languageEvents];
/** offline-status.css shows the group whose class is the icon's `data-kind`. */
const ICON_MARKUP = `
  <svg class="offline-icon" viewBox="-22 -22 44 44" aria-hidden="true">
    <circle class="disc" r="20" />
    <g class="ready"><path d="M-9 1l6 6 12-13" /></g>
    <g class="saving">
      <circle class="track" r="15" />
      <circle class="arc" r="15" pathLength="1" transform="rotate(-90)" />
      <path d="M0-7v13M-5.5 1L0 6.5 5.5 1" />
    </g>
    <g class="online-only">
      <path d="M-7 8a6 6 0 0 1-1-11.9 8.2 8.2 0 0 1 15.8 1A5.5 5.5 0 0 1 7.5 8z" />
    </g>
  </svg>`;

function updateIcon(container: Element, kind: IconKind, storedFraction: number): void {
  const icon = container.querySelector("svg") as SVGSVGElement;
  icon.dataset.kind = kind;
  icon.style.setProperty("--fraction", String(storedFraction));
}

function getIconKind(isReady: boolean, { phase }: OfflineState): IconKind {
  if (isReady) return "ready";
  return phase === "saving" ? "saving" : "online-only";
}

function describeIcon(kind: IconKind): string {
  return {
    ready: translate("Ready without internet"),
    saving: translate("Saving for offline"),
    "online-only": translate("Needs the internet"),
  }[kind];
}

function describeState({ phase }: OfflineState, readyCount: number, storyCount: number): string {
  if (readyCount === storyCount) return describeIcon("ready");
  // Non-breaking spaces keep the count on one line.
  const appendCount = (text: string, count: string): string =>
    storyCount > 1 ? `${text}: ${count.replaceAll(" ", "\u00a0")}` : text;
  const values = { count: readyCount, total: storyCount };
  const count = translate("{count} of {total}", values);
  return {
    saving: appendCount(describeIcon("saving"), count),
    metered: translate("Waiting for Wi-Fi"),
    interrupted: appendCount(translate("Saving paused"), count),
    full: appendCount(translate("Storage is full"), translate("{count} of {total} saved", values)),
    unsupported: translate("This browser needs internet"),
  }[phase];
}

function describeDownload({ deferredByteCount }: OfflineState, isUpdate: boolean): string {
  const action = isUpdate ? translate("Update") : translate("Download all");
  return deferredByteCount ? `${action} (${Math.ceil(deferredByteCount / 1e6)}\u00a0MB)` : action;
}

/** Appends the status to the parents' bar. */
export function showOfflineStatus(): void {
  const container = createElement("div", { id: "offline-status" });
  container.innerHTML = `<p role="status">${ICON_MARKUP}<span></span></p><button></button>`;
  const label = container.querySelector("span") as HTMLElement;
  const button = container.querySelector("button") as HTMLElement;
  button.onclick = (): void => {
    allowMeteredDownloads();
    updateOfflineCopy();
  };
  const render = (): void => {
    const state = getOfflineState();
    container.hidden = !state;
    if (!state) return;
    const stories = [...state.stories.values()];
    const readyCount = stories.filter((story) => story.isReady).length;
    const isReady = readyCount === stories.length;
    const fractionSum = stories.reduce((sum, story) => sum + story.storedFraction, 0);
    updateIcon(container, getIconKind(isReady, state), fractionSum / stories.length);
    setText(label, describeState(state, readyCount, stories.length));
    setText(button, describeDownload(state, isReady));
    button.hidden = state.phase !== "metered";
  };
  for (const source of EVENT_SOURCES) source.addEventListener("change", render);
  render();
  getElement("parent-bar").append(container);
}

/** Listens only while it is in the document, so a removed book can be garbage-collected. */
class OfflineBadge extends HTMLElement {
  private static instanceCount = 0;
  readonly description = createElement("span", {
    id: `${BADGE_TAG}-${OfflineBadge.instanceCount++}`,
    hidden: true,
  });
  storyName = "";

  readonly render = (): void => {
    const state = getOfflineState();
    const story = state?.stories.get(this.storyName);
    this.hidden = !story;
    if (!state || !story) return;
    const kind = getIconKind(story.isReady, state);
    updateIcon(this, kind, story.storedFraction);
    setText(this.description, describeIcon(kind));
  };

  connectedCallback(): void {
    for (const source of EVENT_SOURCES) source.addEventListener("change", this.render);
    this.render();
  }

  disconnectedCallback(): void {
    for (const source of EVENT_SOURCES) source.removeEventListener("change", this.render);
  }
}
customElements.define(BADGE_TAG, OfflineBadge);

/**
 * Gives the positioned element `book` a live badge and description for the story `storyName`. If
 * the manifest has no such story, as for a pack, `book` is left without them.
 */
export function markBookReadiness(book: HTMLElement, storyName: string): void {
  let badge = book.querySelector<OfflineBadge>(BADGE_TAG);
  if (!runningBuild.stories.some(({ name }) => name === storyName)) {
    if (badge) book.removeAttribute("aria-describedby");
    return badge?.remove();
  }
  if (!badge) {
    badge = new OfflineBadge();
    badge.innerHTML = ICON_MARKUP;
    badge.append(badge.description);
    book.append(badge);
    book.setAttribute("aria-describedby", badge.description.id);
  }
  badge.storyName = storyName;
  badge.render();
}
