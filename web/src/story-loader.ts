// Downloads the site's stories and markers, and passes them to the player.

import { RECORDING_LIST_NAME, decodeArchive } from "./archive.js";
import { type Priority, decompress, fetchFile, readBytes } from "./downloads.js";
import { loadExtendedFont } from "./extended-font.js";
import type { BuildManifest, SiteStory } from "./manifest.js";
import type { Launcher } from "./player.js";
import { RecordingFetcher, findOpeningPath } from "./recordings.js";
import { TaskCache } from "./retry.js";

export class StoryLoader {
  private readonly tasks = new TaskCache();
  readonly recordings: RecordingFetcher;

  /** Downloads start before `launcher` resolves, which is when the player's module has loaded. */
  constructor(
    private readonly manifest: BuildManifest,
    private readonly launcher: Promise<Launcher>,
  ) {
    this.recordings = new RecordingFetcher(launcher);
  }

  /** Resolves when the player can open `story` and speak its opening lines. */
  loadStory(story: SiteStory, priority?: Priority): Promise<void> {
    return this.tasks.runOnce(story.archivePath, async () => {
      const openingPath = findOpeningPath(story);
      const [archive, launcher] = await Promise.all([
        fetchFile(story.archivePath, priority),
        this.launcher,
        this.loadMarkers(story.markerKeys, priority),
        // The player asks for the font again if this fails.
        story.needsFont && loadExtendedFont(priority).catch(console.warn),
        // This fills the cache. The story can start without these recordings.
        openingPath && fetchFile(openingPath, priority).catch(console.warn),
      ]);
      const files = new Map(decodeArchive(await decompress(archive)));
      const recordingLists = JSON.parse(
        new TextDecoder().decode(files.get(RECORDING_LIST_NAME)),
      ) as string[][];
      files.delete(RECORDING_LIST_NAME);
      for (const [path, bytes] of files) launcher.insertFile(path, bytes);
      this.recordings.registerStory(story, recordingLists);
      await this.recordings.loadOpening(story, priority).catch(console.warn);
      const paths = [...files.keys(), ...recordingLists.flat()];
      launcher.addStory(story.name, this.manifest.stories.indexOf(story), paths);
    });
  }

  /** Loads the markers with `keys`, or all of them, since a pack may use any. */
  async loadMarkers(keys = Object.keys(this.manifest.markers), priority?: Priority): Promise<void> {
    const loadMarker = ([key, path]: [string, string]): Promise<void> =>
      this.tasks.runOnce(path, async () => {
        const [launcher, bytes] = await Promise.all([
          this.launcher,
          fetchFile(path, priority).then(readBytes),
        ]);
        launcher.insertFile(key, bytes);
      });
    const markers = Object.entries(this.manifest.markers).filter(([key]) => keys.includes(key));
    await Promise.all(markers.map(loadMarker));
  }
}
