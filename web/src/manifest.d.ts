// The description of a build that `picnic publish` embeds in the page. Every path is relative to
// the site's root.

export interface PrintPaths {
  a4: string;
  letter: string;
}

export interface SiteStory {
  name: string;
  title: string;
  /** The tag of the language that it is written in. */
  language: string;
  /** Its title in each of its translations, by language tag. */
  translatedTitles: Record<string, string>;
  /** Whether its untranslated text needs the extended font. */
  needsFont: boolean;
  coverPath: string;
  /** A picture of its mat, which a screen can show in place of a print. */
  matPath: string;
  /** The PDF of its mat, cards and tiles, for each paper size. */
  printPaths: PrintPaths;
  /** Those PDFs in other languages than its own, by language tag. */
  translatedPrintPaths: Record<string, PrintPaths>;
  /** Whether that PDF has cards, and whether it has tiles. */
  hasCards: boolean;
  hasTiles: boolean;
  /** The compressed archive of the files that opening the story needs. */
  archivePath: string;
  /** The keys in `BuildManifest.markers` of the built-in markers that it uses. */
  markerKeys: string[];
  /** The archives of its audio. The first holds the opening lines, and may be empty. */
  recordingPaths: string[];
  /** The archives of each translation's recordings, by language tag. Absent if it has none. */
  translatedRecordingPaths?: Record<string, string[]>;
}

/** The running build reads the next build's manifest, to store that build. */
export interface BuildManifest {
  /** Incremented when `offlinePaths`, `rootPaths` or a story's `recordingPaths` change meaning. */
  version: number;
  /** The site's name. */
  title: string;
  /** The language of that name, and of the page for a visitor whose own it lacks. */
  language: string;
  /** The page's texts by their English, for each language tag. */
  texts: Record<string, Record<string, string>>;
  /** The extended font. It is stored only once something has needed it. */
  fontPath: string;
  /** The colour behind the shelf, as `#rrggbb`. */
  backgroundColour: string;
  /** Whether the site succeeds one of release 0.1.0, and so reads what that stored on this host. */
  inheritsSaves: boolean;
  /** The compressed WebAssembly modules, by their paths in build/modules. */
  modules: Record<string, { path: string; byteCount: number }>;
  /** The path of each built-in marker, by the path under which the player reads it. */
  markers: Record<string, string>;
  /** The stories in shelf order. */
  stories: SiteStory[];
  /** The files that offline play needs. Each path contains a hash of the file's contents. */
  offlinePaths: string[];
  /** The icons and the web app manifest, whose paths never change. */
  rootPaths: string[];
}
