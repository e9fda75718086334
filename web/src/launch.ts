// Shows the shelf, loads the player and the chosen story behind it, and starts the player.

import { WebDevice } from "./device.js";
import { addDiagnosticsProviders, installDiagnostics } from "./diagnostics.js";
import { openModule } from "./downloads.js";
import { requestExtendedFont } from "./extended-font.js";
import { canCreateContext, reloadForGraphics } from "./graphics.js";
import { selectInitialLanguage, setLanguage, translate } from "./language.js";
import type { SiteStory } from "./manifest.js";
import { installMatDialog } from "./mat-dialog.js";
import { waitIfMetered } from "./offline-connection.js";
import { updateOfflineCopy, updateOfflineCopyWhenIdle } from "./offline-copy.js";
import { showOfflineStatus } from "./offline-status.js";
import { getElement, readManifest } from "./page.js";
import init, { Launcher } from "./player.js";
import { createPlayerUi } from "./player-ui.js";
import { runEachWithRetries, waitForRecovery } from "./retry.js";
import type { ScreenDescription } from "./screen-description.js";
import { LoadingShelf } from "./shelf.js";
import { replayJournal } from "./store.js";
import { StoryLoader } from "./story-loader.js";

/** The fraction of the progress bar that the modules' download fills. */
const MODULE_PROGRESS = 0.9;

/** A provider of stories: the site itself, or a paired studio. */
export interface StorySource {
  /** Whether the site's own stories are offered, and the site is stored for offline play. */
  usesSiteStories: boolean;
  /** Configures `launcher` before the player starts. */
  prepare(launcher: Launcher, loader: StoryLoader): Promise<void>;
}

const manifest = readManifest(document);
const query = new URLSearchParams(location.search);
const progressBar = getElement<HTMLProgressElement>("progress");
let device: WebDevice | undefined;

export function showFatalError(message: string, cause: unknown = ""): void {
  if (document.body.dataset.state === "stopped") return;
  document.body.dataset.state = "stopped";
  device?.release();
  getElement("error-message").textContent = message;
  getElement("cause").textContent = String(cause);
  // A stored build that cannot run must still be replaced by the next one.
  if (navigator.serviceWorker?.controller) updateOfflineCopy();
}

function stopWithError(cause: unknown): void {
  showFatalError(
    translate("Picnic has stopped. If it never started, check the connection."),
    cause,
  );
}

function stopAsUnsupported(cause?: unknown): void {
  showFatalError(
    translate(
      "This browser is too old for Picnic. It needs Safari 16.4, Chrome 96 or Firefox 132.",
    ),
    cause,
  );
}

async function handleGraphicsFailure(cause: string): Promise<void> {
  if (!(await reloadForGraphics()))
    showFatalError(
      translate(
        "Picnic cannot draw its pictures just now. Close other tabs and apps, and try again.",
      ),
      cause,
    );
}

function isBrowserSupported(): boolean {
  return (
    "WebGL2RenderingContext" in window &&
    "OffscreenCanvas" in window &&
    "requestVideoFrameCallback" in HTMLVideoElement.prototype
  );
}

/** Returns the module `name` of build/modules, and advances the progress bar as it arrives. */
async function fetchModule(name: string): Promise<Response> {
  const module = manifest.modules[name];
  if (!module) throw new Error(`the build has no module ${name}`);
  const totalBytes = Object.values(manifest.modules).reduce((sum, item) => sum + item.byteCount, 0);
  return openModule(module.path, (byteCount) => {
    progressBar.value += (MODULE_PROGRESS * byteCount) / totalBytes;
  });
}

/**
 * Shows the loading shelf. Resolves when the player can start: with the linked story, with the
 * story of a tapped book, which is returned, or else with every story that can be loaded. Those
 * also replace a chosen story that fails, so it rejects only if no story can be loaded.
 */
function offerStories(
  linkedStory: SiteStory | undefined,
  launcher: Promise<Launcher>,
  loader: StoryLoader,
): Promise<SiteStory | undefined> {
  return new Promise((resolve, reject) => {
    const offerAvailableStories = async (): Promise<void> => {
      const loads = manifest.stories.map((story) => loader.loadStory(story));
      await Promise.allSettled(loads);
      await Promise.any(loads);
      if (!shelf.selectedStory) resolve(undefined);
    };
    const handleFailure = (story: SiteStory | undefined, error: unknown): void => {
      console.warn(error);
      if (story === shelf.selectedStory) shelf.clearSelection();
      if (!shelf.selectedStory) offerAvailableStories().catch(() => reject(error));
    };
    const startStory = async (story: SiteStory | undefined): Promise<void> => {
      if (story) await loader.loadStory(story);
      if (story === shelf.selectedStory) (await launcher).requestStart(story?.name);
      if (story && story === shelf.selectedStory) resolve(story);
    };
    const shelf = new LoadingShelf(
      linkedStory ? [linkedStory] : manifest.stories,
      (story) => void startStory(story).catch((error: unknown) => handleFailure(story, error)),
    );
    device?.addGestureListeners(shelf.element);
    showOfflineStatus();

    const loadWithoutTap = async (): Promise<void> => {
      if (linkedStory) {
        await loader.loadStory(linkedStory).finally(updateOfflineCopyWhenIdle);
        if (!shelf.selectedStory) resolve(undefined);
      } else {
        await launcher;
        if (!shelf.selectedStory) await offerAvailableStories();
      }
    };
    loadWithoutTap().catch((error: unknown) =>
      linkedStory ? handleFailure(linkedStory, error) : reject(error),
    );
  });
}

/** Loads the stories that the player has started without, and stores the build. */
async function loadRemainingFiles(loader: StoryLoader): Promise<void> {
  updateOfflineCopy();
  // The player needs other stories only to fill the shelf and the album, and to recognise their mats.
  const { dataset } = document.body;
  await waitIfMetered(
    () => ["shelf", "search"].includes(dataset.screen ?? "") || dataset.album === "true",
  );
  await runEachWithRetries(manifest.stories, (story) => loader.loadStory(story, "background"));
}

async function startPlayer(source: StorySource): Promise<void> {
  const trackerModule = WebAssembly.compileStreaming(fetchModule("workers/tracker_bg.wasm"));
  const launcherPromise = init({ module_or_path: fetchModule("player_bg.wasm") }).then(
    () => new Launcher(Object.keys(manifest.markers)),
  );
  // The devices exist before the player, so that a tap on the loading shelf can unlock them.
  device = new WebDevice(
    getElement("camera"),
    getElement("safe-area"),
    trackerModule,
    stopWithError,
  );
  const { camera, tracker, screen, speaker } = device;
  addDiagnosticsProviders(
    ["Camera", camera.getDiagnostics.bind(camera)],
    ["Tracking", tracker.getDiagnostics.bind(tracker)],
    ["Screen", screen.getDiagnostics.bind(screen)],
    ["Sound", speaker.getDiagnostics.bind(speaker)],
  );
  const loader = new StoryLoader(manifest, launcherPromise);
  const linkedStory = manifest.stories.find(
    ({ name }) => name === query.get("story") || manifest.stories.length === 1,
  );
  const [launcher, tappedStory, mixerModule] = await Promise.all([
    launcherPromise,
    source.usesSiteStories && offerStories(linkedStory, launcherPromise, loader),
    fetchModule("workers/mixer.wasm").then((response) => response.arrayBuffer()),
    trackerModule,
    camera.watchPermission(),
    // Storage errors are not fatal, because a browser may disable storage.
    replayJournal().catch(console.warn),
  ]);
  speaker.setMixerModule(mixerModule);
  await source.prepare(launcher, loader);
  progressBar.value = 1;

  const stage = getElement("stage");
  device.addGestureListeners(stage);
  stage.addEventListener("webglcontextlost", () => {
    void handleGraphicsFailure("The WebGL context was lost.");
  });
  const showPlayer = (): void => {
    if (document.body.dataset.state === "loading") document.body.dataset.state = "playing";
  };
  const presentScreen = createPlayerUi(
    manifest,
    (event) => launcher.sendUiEvent(JSON.stringify(event)),
    device.unlockDevices.bind(device),
  );
  launcher.setShelfStyle(manifest.title, parseInt(manifest.backgroundColour.slice(1), 16));
  // With a chosen story, the others wait until the player asks for them.
  const hasChosenStory = !!(linkedStory ?? tappedStory);
  Object.assign(window, {
    picnicNotifyReady: (): void => {
      showPlayer();
      if (!hasChosenStory) void loadRemainingFiles(loader);
    },
    picnicRequestStories: (): void => {
      if (hasChosenStory) void loadRemainingFiles(loader);
    },
    picnicRequestRecording: (path: string): boolean => loader.recordings.requestRecording(path),
    picnicPresentScreen: (json: string): void =>
      presentScreen(JSON.parse(json) as ScreenDescription),
    picnicPresentTexts: (tag: string, json: string): void =>
      setLanguage(tag, JSON.parse(json) as Record<string, string>),
    picnicRequestFont: requestExtendedFont,
    picnicStop: stopWithError,
    picnicEmitTranscriptLine: (line: string): boolean =>
      dispatchEvent(new CustomEvent("picnic-line", { detail: line })),
  });
  launcher.start(device, Number(query.get("seed") ?? Math.random() * 2 ** 32));
  if (!source.usesSiteStories) showPlayer();
}

export function launchPlayer(source: StorySource): void {
  if (!isBrowserSupported()) return stopAsUnsupported();
  if (!canCreateContext()) return void handleGraphicsFailure("WebGL 2 created no context.");
  startPlayer(source).catch(async (error: unknown) => {
    if (error instanceof WebAssembly.CompileError) return stopAsUnsupported(error);
    stopWithError(error);
    await waitForRecovery();
    location.reload();
  });
}

installDiagnostics();
installMatDialog();
selectInitialLanguage();
getElement("retry").onclick = (): void => location.reload();
