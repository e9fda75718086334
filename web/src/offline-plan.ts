// Which files of a build the offline copy needs, and in which order.

import type { BuildManifest, SiteStory } from "./manifest.js";

/** Returns the tag of the language whose recordings of `story` are needed. */
type LanguageSelector = (story: SiteStory) => string;

/** The files without which the page cannot start: its scripts and WebAssembly modules. */
export function listCodePaths({ modules, offlinePaths }: BuildManifest): string[] {
  return [
    ...offlinePaths.filter((path) => path.endsWith(".js")),
    ...Object.values(modules).map((module) => module.path),
  ];
}

/** The files that `story` needs to play to any ending with its recordings. */
export function listPlaybackPaths(
  { markers, fontPath }: BuildManifest,
  story: SiteStory,
  selectLanguage: LanguageSelector,
): string[] {
  const markerPaths = story.markerKeys.flatMap((key) => markers[key] ?? []);
  return [
    story.archivePath,
    ...markerPaths,
    ...(story.needsFont ? [fontPath] : []),
    ...story.recordingPaths,
    ...(story.translatedRecordingPaths?.[selectLanguage(story)] ?? []),
  ];
}

function listStoryPaths(
  build: BuildManifest,
  story: SiteStory,
  selectLanguage: LanguageSelector,
): string[] {
  return [
    ...(story.matPath ? [story.matPath] : []),
    ...listPlaybackPaths(build, story, selectLanguage),
  ];
}

/** The code, and what the shelf shows: styles, typeface and covers. */
export function listShellPaths(build: BuildManifest): string[] {
  const contentPaths = new Set([
    ...Object.values(build.markers),
    ...build.stories.flatMap((story) => listStoryPaths(build, story, () => story.language)),
  ]);
  return build.offlinePaths.filter((path) => !contentPaths.has(path));
}

/** Lists the shell, the icons and then the files of the stories with `storyNames`, in order. */
export function listPathsFor(
  build: BuildManifest,
  selectLanguage: LanguageSelector,
  storyNames: string[],
): string[] {
  const stories = storyNames.flatMap((name) => build.stories.filter((item) => item.name === name));
  const storyPaths = stories.flatMap((story) => listStoryPaths(build, story, selectLanguage));
  return [...new Set([...listShellPaths(build), ...build.rootPaths, ...storyPaths])];
}

/** Lists every file to store, starting with those of `listPathsFor`. PDFs are not stored. */
export function listAllPaths(
  build: BuildManifest,
  selectLanguage: LanguageSelector,
  firstStoryNames: string[] = [],
): string[] {
  return [
    ...new Set([
      ...listPathsFor(build, selectLanguage, firstStoryNames),
      // These let every book open, and every pack find its markers, before the long downloads.
      ...build.offlinePaths,
      ...build.stories.flatMap((story) => listStoryPaths(build, story, selectLanguage)),
    ]),
  ];
}
