// Saves a PDF without navigating, so that a failure leaves the page open.

import { download } from "./downloads.js";
import { translate } from "./language.js";
import { saveToDownloads } from "./page.js";

/**
 * In an app on an iOS home screen, a download replaces the page with a preview that has no back
 * button. The share sheet closes normally, and offers both Print and Save to Files.
 */
const USES_SHARE_SHEET = (navigator as { standalone?: boolean }).standalone && !!navigator.share;

/** Makes `link`, which has `href` and `download`, report its progress and failure in `status`. */
export function addDownloadListener(link: HTMLAnchorElement, status: HTMLElement): void {
  let file: File | undefined;
  let objectUrl: string | undefined;
  let isBusy = false;

  /** Returns the message for the outcome. */
  const saveFile = async (): Promise<string> => {
    file ??= new File([await download(new URL(link.href), {})], link.download, {
      type: "application/pdf",
    });
    if (USES_SHARE_SHEET) {
      // A slow download outlasts the user activation. `AbortError` means that the user cancelled.
      return navigator.share({ files: [file] }).then(
        () => "",
        (error: DOMException) =>
          error.name === "AbortError" ? "" : translate("It is ready. Tap the same button again."),
      );
    }
    objectUrl ??= URL.createObjectURL(file);
    saveToDownloads(objectUrl, file.name);
    return translate("It is in your downloads. Open it, and print it at actual size.");
  };

  link.onclick = async (event): Promise<void> => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    status.textContent = translate("Getting it ready…");
    status.textContent = await saveFile().catch(() =>
      translate("That needs the internet. Connect, and try again."),
    );
    status.scrollIntoView({ block: "nearest" });
    isBusy = false;
  };
}
