// The story source for the built-in stories and the packs that a parent has imported.

import { translate } from "./language.js";
import type { StorySource } from "./launch.js";
import { type Pack, addPack, deletePack, readPacks } from "./pack-storage.js";
import { createElement, getElement } from "./page.js";
import type { Launcher } from "./player.js";
import { requestPersistence } from "./store.js";
import type { StoryLoader } from "./story-loader.js";

/**
 * Maximum size of a new pack. It is lower than in the apps, because the page holds three copies
 * while it opens one, and a phone ends a tab that uses too much memory.
 */
const MAX_MEGABYTES = 64;
/** Maximum number of stored packs, because each is held in memory. */
const MAX_PACK_COUNT = 24;
/** The query parameter that lists the packs without loading them. */
const SKIP_PARAMETER = "no-packs";

export const shippedStories: StorySource = {
  usesSiteStories: true,
  async prepare(launcher, loader): Promise<void> {
    // If storage is disabled, the pack list is empty.
    const packs = await readPacks().catch(() => []);
    // If this fails, the dialog reports the missing marker for each pack.
    if (packs.length) await loader.loadMarkers().catch(console.warn);
    new PackDialog(launcher, loader).openPacks(packs);
  },
};

interface Listing {
  key: string;
  name: string;
  /** Undefined for a pack that has not been opened. */
  title?: string;
  error?: unknown;
}

interface Action {
  label: string;
  run: () => void;
}

function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function createButton({ label, run }: Action): HTMLButtonElement {
  return createElement("button", {
    type: "button",
    className: "pill",
    textContent: label,
    onclick: run,
  });
}

function reloadPage(skipsPacks: boolean): void {
  const url = new URL(location.href);
  if (skipsPacks) url.searchParams.set(SKIP_PARAMETER, "");
  else url.searchParams.delete(SKIP_PARAMETER);
  history.replaceState(null, "", url);
  location.reload();
}

class PackDialog {
  private readonly dialog = getElement<HTMLDialogElement>("packs");
  /** The stored packs, newest first, in catalogue order. */
  private readonly listings: Listing[] = [];

  constructor(
    private readonly launcher: Launcher,
    private readonly loader: StoryLoader,
  ) {}

  openPacks(packs: [string, Pack][]): void {
    // Allows recovery from a pack that crashes the app on every load.
    const skipsPacks = new URLSearchParams(location.search).has(SKIP_PARAMETER);
    getElement("without-pack").hidden = skipsPacks || !packs.length;
    getElement("without-pack").onclick = (): void => reloadPage(true);
    for (const [key, { name, bytes }] of packs) {
      const listing: Listing = { key, name };
      this.listings.unshift(listing);
      try {
        if (!skipsPacks) listing.title = this.launcher.openPack(name, bytes);
      } catch (error) {
        // Record the error for the pack dialog, and continue loading the other stories.
        listing.error = error;
      }
    }
    Object.assign(window, { picnicShowPackDialog: () => this.showList() });

    // The input has no `accept`, because iOS disables file types that it does not recognise.
    const picker = getElement<HTMLInputElement>("pack-file");
    picker.onchange = (): void => {
      void this.open(picker.files?.[0]);
      picker.value = "";
    };
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      void this.open(event.dataTransfer?.files[0]);
    });
  }

  private async open(file: File | undefined): Promise<void> {
    if (!file) return;
    requestPersistence();
    if (file.size > MAX_MEGABYTES * 2 ** 20)
      return this.show(
        translate("“{name}” is too big. A story can have up to {size} MB.", {
          name: file.name,
          size: MAX_MEGABYTES,
        }),
        {},
      );
    try {
      await this.loader.loadMarkers();
      const pack = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
      const title = this.launcher.readPackTitle(pack.name, pack.bytes);
      const duplicate = this.listings.find((listing) => listing.title === title);
      if (!duplicate) return this.add(pack);
      this.show(translate("You already have a story called “{title}”.", { title }), {
        actions: [
          { label: translate("Keep both"), run: (): void => this.add(pack) },
          {
            label: translate("Replace it"),
            run: (): void => this.save(addPack(pack, duplicate.key)),
          },
        ],
      });
    } catch (error) {
      this.show(translate("That story will not open. Ask whoever sent it for a new copy."), {
        error,
      });
    }
  }

  private add(pack: Pack): void {
    if (this.listings.length < MAX_PACK_COUNT) this.save(addPack(pack));
    else
      this.showList(
        translate("This browser keeps {count} packs at most. Remove one first.", {
          count: MAX_PACK_COUNT,
        }),
      );
  }

  private save(change: Promise<void>): void {
    change.then(
      () => reloadPage(false),
      (error: unknown) =>
        this.show(translate("That could not be saved. Is this device full?"), { error }),
    );
  }

  private showList(
    message = this.listings.length
      ? translate("Your story packs stay on this device.")
      : translate("Choose a story's file. It joins the shelf, and stays on this device."),
  ): void {
    const errors = this.listings.flatMap(({ error }) => (error ? [describeError(error)] : []));
    const rows = this.listings.map((listing) => this.createRow(listing));
    this.show(message, { rows, error: errors.join("\n") });
  }

  private createRow({ key, name, title }: Listing): HTMLLIElement {
    const label = title === undefined ? name : `“${title}”`;
    const confirmRemoval = (): void =>
      this.show(
        translate("Remove {name}? To play it again you will need its file.", { name: label }),
        {
          actions: [
            { label: translate("No, go back"), run: (): void => this.showList() },
            { label: translate("Yes, remove it"), run: (): void => this.save(deletePack(key)) },
          ],
        },
      );
    const text = document.createElement("span");
    text.textContent = title ?? name;
    const detail = document.createElement("small");
    detail.textContent = title === undefined ? translate("Not open") : name;
    text.append(detail);
    const button = createButton({ label: translate("Remove"), run: confirmRemoval });
    button.ariaLabel = translate("Remove {name}", { name: label });
    const row = document.createElement("li");
    row.append(text, button);
    return row;
  }

  private show(
    message: string,
    { rows = [], actions = [], error }: { rows?: Node[]; actions?: Action[]; error?: unknown },
  ): void {
    getElement("pack-message").textContent = message;
    getElement("pack-list").replaceChildren(...rows);
    getElement("pack-actions").replaceChildren(...actions.map(createButton));
    getElement("pack-chooser").hidden = actions.length > 0;
    getElement("pack-error").textContent = describeError(error);
    getElement("pack-details").hidden = !error;
    if (!this.dialog.open) this.dialog.showModal();
  }
}
