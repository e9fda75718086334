// The diagnostics dialog, which the parents' settings and the fatal error screen open.

import {
  type DiagnosticsProvider,
  type DiagnosticsReport,
  type Facts,
  collectReport,
  formatReport,
  summariseError,
} from "./diagnostics-report.js";
import { canCreateContext } from "./graphics.js";
import { translate } from "./language.js";
import { createElement } from "./page.js";

const providers: DiagnosticsProvider[] = [
  ["Picnic", describePage],
  ["Browser", describeBrowser],
  ["Storage", describeLocalStorage],
  ["Storage", describeStorageQuota],
];

/** Adds facts to the dialog. None may identify a person, a device or a story pack. */
export function addDiagnosticsProviders(...newProviders: DiagnosticsProvider[]): void {
  providers.push(...newProviders);
}

/** Adds the fatal error screen's button, and the function that the player's own button calls. */
export function installDiagnostics(): void {
  const onclick = (): void => void showDialog([]);
  const button = createElement("button", { id: "show-diagnostics", onclick }, "Diagnostics");
  button.dataset.message = "";
  document.getElementById("splash")?.append(button);
  Object.assign(window, { picnicShowDiagnostics: showDialog });
}

function describePage(): Facts {
  const { state = "unknown" } = document.body.dataset;
  const cause = document.getElementById("cause")?.textContent;
  return {
    build: /builds\/(\w+)\/[^/]*$/.exec(import.meta.url)?.[1] ?? "unknown",
    state,
    ...(cause && { error: summariseError(cause) }),
    "open for (s)": Math.round(performance.now() / 1000),
  };
}

function describeBrowser(): Facts {
  const { deviceMemory } = navigator as { deviceMemory?: number };
  return {
    "user agent": navigator.userAgent,
    viewport: `${innerWidth}x${innerHeight} at ${devicePixelRatio}`,
    "processor cores": navigator.hardwareConcurrency,
    ...(deviceMemory && { "memory (GB)": deviceMemory }),
    "secure context": isSecureContext,
    online: navigator.onLine,
    "missing features": listMissingFeatures().join(", ") || "none",
  };
}

function listMissingFeatures(): string[] {
  const features = {
    "WebGL 2": canCreateContext(),
    WebAssembly: "WebAssembly" in window,
    OffscreenCanvas: "OffscreenCanvas" in window,
    requestVideoFrameCallback: "requestVideoFrameCallback" in HTMLVideoElement.prototype,
    getUserMedia: "mediaDevices" in navigator,
    AudioWorklet: "AudioWorkletNode" in window,
    DeviceMotionEvent: "DeviceMotionEvent" in window,
  };
  return Object.entries(features).flatMap(([name, isPresent]) => (isPresent ? [] : name));
}

function describeLocalStorage(): Facts {
  return {
    "offline copy": document.body.dataset.offline ?? "not yet",
    "service worker": !!navigator.serviceWorker?.controller,
    "localStorage entries": localStorage.length,
  };
}

async function describeStorageQuota(): Promise<Facts> {
  const { usage = 0, quota = 0 } = await navigator.storage.estimate();
  return {
    "used (MB)": `${Math.round(usage / 1e6)} of ${Math.round(quota / 1e6)}`,
    persistent: await navigator.storage.persisted(),
  };
}

function createSections(report: DiagnosticsReport): HTMLElement[] {
  return [...report].map(([title, facts]) => {
    const rows = facts.map(([name, value]) =>
      createElement("p", {}, createElement("span", {}, `${name}: `), value),
    );
    return createElement("section", {}, createElement("h2", {}, title), ...rows);
  });
}

/** `playerFields` has a section title, a name and a value for each of the player's facts. */
async function showDialog(playerFields: string[]): Promise<void> {
  const playerProviders: DiagnosticsProvider[] = [];
  for (let index = 0; index < playerFields.length; index += 3) {
    const [title = "", name = "", value = ""] = playerFields.slice(index);
    playerProviders.push([title, (): Facts => ({ [name]: value })]);
  }
  const report = await collectReport([...playerProviders, ...providers]);

  const sections = createElement("div", { lang: "en" }, ...createSections(report));
  const scroller = createElement("article", { tabIndex: 0, autofocus: true }, sections);
  const status = createElement(
    "p",
    { role: "status" },
    translate("Nothing here is personal, and nothing is sent."),
  );
  const copyReport = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(formatReport(report));
      status.textContent = translate("Copied. Paste it into a message.");
    } catch {
      getSelection()?.selectAllChildren(sections);
      status.textContent = translate("The text is selected. Hold it, and choose Copy.");
    }
  };
  const actions = createElement(
    "form",
    { method: "dialog" },
    status,
    createElement("button", { type: "button", onclick: copyReport }, translate("Copy")),
    createElement("button", {}, translate("Close")),
  );
  const properties = { id: "diagnostics", ariaLabel: translate("Diagnostics") };
  const dialog = createElement("dialog", properties, scroller, actions);
  dialog.onclose = (): void => dialog.remove();
  document.getElementById(properties.id)?.remove();
  document.body.appendChild(dialog).showModal();
}
