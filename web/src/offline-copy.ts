// Stores the published build with all its stories, so that the next visit needs no network.

import { fetchByteCount, siteCache } from "./downloads.js";
import { languageEvents, selectStoryLanguage } from "./language.js";
import type { BuildManifest } from "./manifest.js";
import { OfflineCache, type SitePage, fetchPublishedPage } from "./offline-cache.js";
import { isMetered, meteringEvents } from "./offline-connection.js";
import {
  listAllPaths,
  listCodePaths,
  listPathsFor,
  listPlaybackPaths,
  listShellPaths,
} from "./offline-plan.js";
import { ROOT_URL, readManifest } from "./page.js";
import { retryUntilSuccess, waitUntil } from "./retry.js";
import { store } from "./store.js";

/** How long a linked story's shelf goes without a tap, before the copy starts. */
const IDLE_TIMEOUT_MS = 15_000;

/** What is happening to the files that are missing. "metered" defers them until it is lifted. */
export type OfflinePhase = "saving" | "metered" | "interrupted" | "full" | "unsupported";

export interface StoryReadiness {
  /** Whether the next visit can play the story offline, with all its recordings. */
  isReady: boolean;
  storedFraction: number;
}

export interface OfflineState {
  phase: OfflinePhase;
  /** Each story of the running build, by name. */
  stories: Map<string, StoryReadiness>;
  /** In the phase "metered", the size of the deferred files, if it is known. */
  deferredByteCount: number | undefined;
}

export const runningBuild = readManifest(document);
/** Dispatches `change` when the result of `getOfflineState` changes. */
export const offlineEvents = new EventTarget();
/** Dispatches `change` when the set of files to download may have changed. */
const planEvents = new EventTarget();
let planRevision = 0;
/** The stories that have been played in this visit, the latest first. */
const playedStoryNames: string[] = [];
let state: OfflineState | undefined;
let hasStarted = false;

function reportPlanChange(): void {
  planRevision++;
  planEvents.dispatchEvent(new Event("change"));
}

function isQuotaError(error: unknown): boolean {
  return error instanceof DOMException && error.name === "QuotaExceededError";
}

/** `body[data-offline]` reports whether all, some or none of the stories are ready. */
function setState(newState: OfflineState): void {
  state = newState;
  const readyCount = [...state.stories.values()].filter((story) => story.isReady).length;
  document.body.dataset.offline =
    readyCount === state.stories.size ? "ready" : readyCount ? "partial" : "no";
  offlineEvents.dispatchEvent(new Event("change"));
}

class OfflineCopy {
  private phase: OfflinePhase = "saving";
  private deferredByteCount: number | undefined;
  private publishedPage: SitePage | undefined;
  private hasWorker = false;
  /** The paths that have failed in the current pass. */
  private readonly failedPaths = new Set<string>();

  constructor(private readonly cache: OfflineCache) {}

  /** The newest build that is known. */
  private get build(): BuildManifest {
    return (this.publishedPage ?? this.cache.page)?.build ?? runningBuild;
  }

  /** Reports the stored copy without using the network. */
  async reportStoredCopy(): Promise<void> {
    await this.cache.reloadContents();
    // The result may be the registration of a site in a parent directory.
    const registration = await navigator.serviceWorker.getRegistration(ROOT_URL);
    this.hasWorker = registration?.scope === ROOT_URL.href && !!registration.active;
    if (this.cache.page && !navigator.onLine) this.phase = "interrupted";
    else if (isMetered() && !this.isStoredBuildComplete()) this.phase = "metered";
    this.reportState();
  }

  async keepUpdated(): Promise<void> {
    for (;;) {
      let revision = planRevision;
      await retryUntilSuccess(() => {
        revision = planRevision;
        return this.runPass();
      }, planEvents);
      if (this.phase === "metered") await waitUntil(planEvents, () => revision !== planRevision);
      else await this.waitForMissingTranslation();
    }
  }

  /** Resolves when a parent has chosen a language whose recordings are not stored. */
  private async waitForMissingTranslation(): Promise<void> {
    const listPaths = (): string[] => listAllPaths(this.build, selectStoryLanguage);
    const plannedPaths = new Set(listPaths());
    await waitUntil(languageEvents, () => listPaths().some((path) => !plannedPaths.has(path)));
  }

  /** Tries each missing file once, and then throws if anything has failed. */
  private async runPass(): Promise<void> {
    try {
      if (this.cache.page && !navigator.onLine)
        throw new Error("the offline copy is waiting for a connection");
      await this.storeBuild();
    } catch (error) {
      if (isQuotaError(error)) this.phase = "full";
      // The deferred files stay on offer, although others have failed.
      else if (this.phase !== "metered" || !navigator.onLine) this.phase = "interrupted";
      throw error;
    } finally {
      this.reportState();
    }
  }

  private async storeBuild(): Promise<void> {
    this.failedPaths.clear();
    await this.cache.reloadContents();
    await this.tryDownload("offline.js", () => this.registerWorker());
    await this.tryDownload("index.html", async () => {
      this.publishedPage = await fetchPublishedPage();
    });
    if (this.build.version !== runningBuild.version) {
      // This build cannot read that manifest. The next visit loads it, and it stores itself.
      this.publishedPage = undefined;
      return this.cache.moveToFallbackCache();
    }

    // The plan is recomputed after each file, since the played story or the connection may change.
    for (;;) {
      const { publishedPage } = this;
      if (publishedPage && this.canReplacePage(publishedPage))
        await this.retryIfFull(() => this.cache.replacePage(publishedPage, runningBuild));
      const path = this.listPermittedPaths().find((item) => this.isPending(item));
      if (path === undefined) break;
      const isStored = await this.tryDownload(path, () =>
        this.retryIfFull(() => this.cache.addFile(this.build, path)),
      );
      // A retry that fails again leaves the status as it is.
      if (isStored && !isMetered()) this.phase = "saving";
      this.reportState();
    }

    const deferredPaths = listAllPaths(this.build, selectStoryLanguage).filter((path) =>
      this.isPending(path),
    );
    this.phase = deferredPaths.length ? "metered" : "saving";
    if (deferredPaths.length) void this.measureDeferredFiles(deferredPaths);
    if (this.failedPaths.size)
      throw new Error(`the offline copy lacks ${[...this.failedPaths].join(", ")}`);
  }

  private async registerWorker(): Promise<void> {
    await navigator.serviceWorker.register(new URL("offline.js", ROOT_URL));
    await navigator.serviceWorker.ready;
    this.hasWorker = true;
  }

  /** Returns whether `task` succeeded. Only full storage ends the pass. */
  private async tryDownload(path: string, task: () => Promise<void>): Promise<boolean> {
    try {
      await task();
      return true;
    } catch (error) {
      if (isQuotaError(error)) throw error;
      console.warn(error);
      this.failedPaths.add(path);
      return false;
    }
  }

  private async retryIfFull(task: () => Promise<void>): Promise<void> {
    try {
      await task();
    } catch (error) {
      if (!isQuotaError(error)) throw error;
      await this.cache.deleteUnusedFiles([runningBuild, this.build]);
      await this.cache.deleteDecompressedModules();
      await task();
    }
  }

  private isPending(path: string): boolean {
    return !this.cache.hasFile(path) && !this.failedPaths.has(path);
  }

  private listReadyStories(): string[] {
    return this.cache.page ? this.cache.listCompleteStories(this.cache.page.build) : [];
  }

  private isStoredBuildComplete(): boolean {
    return this.listReadyStories().length === this.cache.page?.build.stories.length;
  }

  /** Lists the files that the connection permits, in the order of their download. */
  private listPermittedPaths(): string[] {
    const { build } = this;
    const names = [...playedStoryNames, ...this.listReadyStories()];
    if (!isMetered()) {
      const savedNames = build.stories
        .map((story) => story.name)
        .filter((name) => store.load(`${name}.save.ron`) !== undefined);
      return listAllPaths(build, selectStoryLanguage, [...names, ...savedNames]);
    }
    // An incomplete build cannot defer its update, because the host may have deleted its files.
    const canDefer =
      this.publishedPage?.html !== this.cache.page?.html &&
      this.isStoredBuildComplete() &&
      document.body.dataset.state !== "stopped";
    return canDefer ? [] : listPathsFor(build, selectStoryLanguage, names);
  }

  /** A page replaces another only if nothing that works offline would stop working. */
  private canReplacePage({ html, build }: SitePage): boolean {
    const { cache } = this;
    if (html === cache.page?.html) return false;
    const hasFile = (path: string): boolean => cache.hasFile(path);
    const shellPaths = listShellPaths(build);
    if (!cache.page && !cache.hasEarlierRelease)
      return (
        listCodePaths(build).every(hasFile) && !shellPaths.some((path) => this.isPending(path))
      );
    const readyNames = this.listReadyStories();
    const requiredStories = build.stories.filter(
      ({ name }) => !cache.page || readyNames.includes(name),
    );
    const storyPaths = requiredStories.flatMap((story) =>
      listPlaybackPaths(build, story, selectStoryLanguage),
    );
    return [...shellPaths, ...storyPaths].every(hasFile);
  }

  private async measureDeferredFiles(paths: string[]): Promise<void> {
    this.deferredByteCount = await fetchByteCount(paths);
    this.reportState();
  }

  /** Shows at once that deferred files have been permitted. */
  handleMeteringChange(): void {
    if (this.phase === "metered" && !isMetered()) this.phase = "saving";
    this.reportState();
  }

  private reportState(): void {
    const { build, cache, phase, deferredByteCount } = this;
    const readyNames = this.hasWorker ? this.listReadyStories() : [];
    const getReadiness = (name: string): StoryReadiness => {
      const story = build.stories.find((item) => item.name === name);
      const paths = story ? listPlaybackPaths(build, story, selectStoryLanguage) : [];
      const storedCount = paths.filter((path) => cache.hasFile(path)).length;
      return {
        isReady: readyNames.includes(name),
        storedFraction: storedCount / paths.length || 0,
      };
    };
    const stories = new Map(runningBuild.stories.map(({ name }) => [name, getReadiness(name)]));
    setState({ phase, stories, deferredByteCount });
  }
}

async function openOfflineCopy(): Promise<OfflineCopy> {
  const cache = await siteCache;
  if (!cache) throw new Error("cache storage is unavailable");
  const copy = new OfflineCopy(new OfflineCache(cache));
  await copy.reportStoredCopy();
  meteringEvents.addEventListener("change", () => {
    copy.handleMeteringChange();
    reportPlanChange();
  });
  return copy;
}

const offlineCopy = openOfflineCopy().catch((error: unknown) => {
  console.warn(error);
  const readiness = { isReady: false, storedFraction: 0 };
  const stories = new Map(runningBuild.stories.map(({ name }) => [name, readiness]));
  setState({ phase: "unsupported", stories, deferredByteCount: undefined });
});

/** Undefined until the cache has been read. */
export function getOfflineState(): OfflineState | undefined {
  return state;
}

/** Starts, once, to store the published build. */
export function updateOfflineCopy(): void {
  if (hasStarted) return;
  hasStarted = true;
  void offlineCopy.then((copy) => copy?.keepUpdated());
}

/** Starts the copy if no story is started, whose first line would otherwise start it. */
export function updateOfflineCopyWhenIdle(): void {
  let timer: number | undefined;
  const restartTimer = (): void => {
    clearTimeout(timer);
    if (hasStarted) removeEventListener("pointerdown", restartTimer, true);
    else timer = setTimeout(updateOfflineCopy, IDLE_TIMEOUT_MS);
  };
  addEventListener("pointerdown", restartTimer, true);
  restartTimer();
}

/** Stores the story `name` before the others, and on a metered connection too. */
export function prioritiseStory(name: string): void {
  playedStoryNames.unshift(name);
  reportPlanChange();
}
