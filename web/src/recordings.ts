// Downloads the stories' recordings while they play.

import { decodeArchive } from "./archive.js";
import { type Priority, fetchFile, readBytes } from "./downloads.js";
import { selectStoryLanguage } from "./language.js";
import type { SiteStory } from "./manifest.js";
import { isShelfVisible, waitIfMetered } from "./offline-connection.js";
import { prioritiseStory } from "./offline-copy.js";
import type { Launcher } from "./player.js";
import { TaskCache, retryUntilSuccess, runEachWithRetries } from "./retry.js";

/** A line is synthesised as babble after waiting this long without data, or this long in total. */
const STALL_TIMEOUT_MS = 5000;
const TOTAL_TIMEOUT_MS = 30_000;
/** The most that one frame adds to a wait, since no data is delivered during a long frame. */
const MAX_FRAME_MS = 250;

/** The time for which lines have waited for an archive. The player polls once a frame. */
class RecordingWait {
  private pollTime = performance.now();
  private stalledMs = 0;
  private totalMs = 0;

  recordProgress(): void {
    // A line that has started as babble must not be paused again.
    if (!this.hasTimedOut()) this.stalledMs = 0;
  }

  recordFrame(): void {
    const time = performance.now();
    const frameMs = Math.min(time - this.pollTime, MAX_FRAME_MS);
    this.pollTime = time;
    this.stalledMs += frameMs;
    this.totalMs += frameMs;
  }

  hasTimedOut(): boolean {
    return this.stalledMs >= STALL_TIMEOUT_MS || this.totalMs >= TOTAL_TIMEOUT_MS;
  }
}

interface RecordingArchive {
  story: SiteStory;
  /** The tag of the translation that it belongs to, or else of the story's own language. */
  language: string;
  path: string;
  state: "absent" | "loaded" | "failed";
  /** Present once a line has needed it. */
  wait?: RecordingWait;
}

/** Returns the archive of the opening lines in the chosen language, if `story` has any audio. */
export function findOpeningPath(story: SiteStory): string | undefined {
  return (story.translatedRecordingPaths?.[selectStoryLanguage(story)] ?? story.recordingPaths)[0];
}

export class RecordingFetcher {
  /** The archive that holds each recording, by the recording's path. */
  private readonly archives = new Map<string, RecordingArchive>();
  /** The name and language of each story whose recordings have been requested. */
  private readonly openedStories = new Set<string>();
  private readonly tasks = new TaskCache();

  constructor(private readonly launcher: Promise<Launcher>) {}

  /** `recordingLists` has the recordings' paths for each archive: the story's, then its translations'. */
  registerStory(story: SiteStory, recordingLists: string[][]): void {
    const pathsByLanguage = {
      [story.language]: story.recordingPaths,
      ...story.translatedRecordingPaths,
    };
    const archives = Object.entries(pathsByLanguage).flatMap(([language, paths]) =>
      paths.map((path): RecordingArchive => ({ story, language, path, state: "absent" })),
    );
    for (const [index, archive] of archives.entries())
      for (const name of recordingLists[index] ?? []) this.archives.set(name, archive);
  }

  loadOpening(story: SiteStory, priority?: Priority): Promise<unknown> {
    return Promise.all(
      this.listArchives(story)
        .filter((archive) => archive.path === findOpeningPath(story))
        .map((archive) => this.load(archive, priority)),
    );
  }

  /**
   * Loads the recording at `path`, and then the rest of its story. Returns true while the line
   * should wait for it.
   */
  requestRecording(path: string): boolean {
    const archive = this.archives.get(path);
    if (!archive) return false;
    archive.wait ??= this.startWait(archive);
    archive.wait.recordFrame();
    return archive.state === "absent" && !archive.wait.hasTimedOut();
  }

  private startWait(archive: RecordingArchive): RecordingWait {
    const wait = new RecordingWait();
    if (archive.state !== "loaded") {
      // After a failure in the background, the line waits for one more attempt.
      archive.state = "absent";
      // This also raises the priority of a download that `load` has started, which reports errors.
      fetchFile(archive.path, "foreground", () => wait.recordProgress()).catch(() => undefined);
    }
    void retryUntilSuccess(() =>
      this.load(archive, "background").finally(() => void this.loadStory(archive.story)),
    );
    return wait;
  }

  private async loadStory(story: SiteStory): Promise<void> {
    const language = selectStoryLanguage(story);
    const key = `${story.name}/${language}`;
    if (this.openedStories.has(key)) return;
    this.openedStories.add(key);
    // The player requests a saved story's line while it is still on the shelf.
    await waitIfMetered(() => !isShelfVisible());
    prioritiseStory(story.name);
    // A translation falls back on the story's own archives, which also hold its sounds and music.
    const archives = [...new Set([language, story.language])].flatMap((tag) =>
      this.listArchives(story).filter((archive) => archive.language === tag),
    );
    await runEachWithRetries(archives, (archive) => this.load(archive, "background"));
  }

  private listArchives(story: SiteStory): RecordingArchive[] {
    return [...new Set(this.archives.values())].filter((archive) => archive.story === story);
  }

  private load(archive: RecordingArchive, priority?: Priority): Promise<void> {
    return this.tasks.runOnce(archive.path, async () => {
      try {
        const entries = decodeArchive(await readBytes(await fetchFile(archive.path, priority)));
        const launcher = await this.launcher;
        for (const [name, bytes] of entries) launcher.insertFile(name, bytes);
        archive.state = "loaded";
      } catch (error) {
        archive.state = "failed";
        throw error;
      }
    });
  }
}
