// Fills the screen with a story's mat, for another device's camera.

import { generate } from "lean-qr/nano";
import { translate } from "./language.js";
import type { SiteStory } from "./manifest.js";
import { ROOT_URL, createElement, getElement } from "./page.js";
import { WakeLockController } from "./wake-lock.js";

export class MatScreen {
  private readonly dialog = getElement<HTMLDialogElement>("mat-screen");
  /** The Fullscreen API refuses a dialog element, so it receives the dialog's child. */
  private readonly content = getElement("mat-screen-content");
  private readonly image = getElement<HTMLImageElement>("mat-screen-image");
  private readonly wakeLock = new WakeLockController();

  constructor() {
    this.image.onerror = (): void => this.setImageFailed(true);
    this.dialog.onclose = (): void => {
      this.wakeLock.setRequested(false);
      if (document.fullscreenElement === this.content) void document.exitFullscreen();
    };
  }

  /** Call inside a user gesture, which full screen and Safari's wake lock need. */
  showStory({ name, title, matPath }: SiteStory): void {
    this.setImageFailed(false);
    // Otherwise the previous mat stays visible while this one loads.
    this.image.removeAttribute("src");
    this.image.src = new URL(matPath, ROOT_URL).href;
    this.image.alt = translate("The mat of {title}", { title });
    const storyUrl = new URL(`?${new URLSearchParams({ story: name })}`, ROOT_URL);
    generate(storyUrl.href).toCanvas(getElement<HTMLCanvasElement>("mat-screen-code"));
    const address = ROOT_URL.host + ROOT_URL.pathname.replace(/\/$/, "");
    const [prefix = "", suffix = ""] = translate(
      "On the phone, scan this code or open {address}. Then point it at this screen.",
    ).split("{address}");
    getElement("mat-screen-instructions").replaceChildren(
      prefix,
      createElement("strong", { id: "mat-screen-address" }, address),
      suffix,
    );
    this.dialog.showModal();
    this.wakeLock.setRequested(true);
    if (document.fullscreenEnabled)
      this.content.requestFullscreen({ navigationUI: "hide" }).catch(console.warn);
  }

  private setImageFailed(hasFailed: boolean): void {
    this.image.hidden = hasFailed;
    getElement("mat-screen-error").hidden = !hasFailed;
  }
}
