// The player's files: saves, settings, play time, episodes and the log.
//
// They are in localStorage, which every tab reads synchronously. A browser may delay writing that
// to the disk for a minute, so each change is also journalled to IndexedDB, and replayed after a
// crash or a power cut.
//
// Sites on one host share their storage, so a file's key starts with the site's path. Release 0.1.0
// used the bare name. A site that `inheritsSaves` reads such a file until it has written its own,
// and no other site touches one.

import { Database } from "./database.js";
import { ROOT_URL, readManifest, saveToDownloads } from "./page.js";

const TEXT_PREFIX = "picnic/";
const REVISION_PREFIX = "picnic-revision/";

interface JournalEntry {
  revision: number;
  /** The file's contents, or null for a deleted file. */
  text: string | null;
}

const journal = new Database("picnic-journal", "files");
const { inheritsSaves } = readManifest(document);

/** The key of a site at the root of a host starts with a slash. */
function getKey(name: string): string {
  return (ROOT_URL.pathname.slice(1) || "/") + name;
}

function getRevision(key: string): number {
  return Number(localStorage.getItem(REVISION_PREFIX + key));
}

function applyEntry(key: string, { revision, text }: JournalEntry): void {
  if (text === null) localStorage.removeItem(TEXT_PREFIX + key);
  else localStorage.setItem(TEXT_PREFIX + key, text);
  localStorage.setItem(REVISION_PREFIX + key, String(revision));
}

function commitFile(key: string, text: string | null): void {
  // The clock orders the revisions of two tabs, and of a localStorage that has been rolled back.
  const entry = { revision: Math.max(getRevision(key) + 1, Date.now()), text };
  applyEntry(key, entry);
  journal.write((store) => store.put(entry, key)).catch(console.warn);
}

function loadFile(name: string): string | undefined {
  const key = getKey(name);
  const isInherited = inheritsSaves && !getRevision(key);
  return localStorage.getItem(TEXT_PREFIX + (isInherited ? name : key)) ?? undefined;
}

function saveFile(name: string, text: string): void {
  commitFile(getKey(name), text);
}

/** Also removes an inherited file, so that what a parent erases leaves no copy. */
function removeFile(name: string): void {
  commitFile(getKey(name), null);
  if (inheritsSaves) commitFile(name, null);
}

/** Restores the changes that localStorage has lost. */
export async function replayJournal(): Promise<void> {
  for (const [key, entry] of await journal.readAll<JournalEntry>())
    if (entry.revision > getRevision(key)) applyEntry(key, entry);
}

/** Asks the browser not to evict the site's storage. Firefox prompts, so call it from a tap. */
export function requestPersistence(): void {
  navigator.storage?.persist().catch(console.warn);
}

export const store = {
  load: loadFile,
  save: saveFile,
  remove: removeFile,
  download: (name: string, text: Uint8Array): void =>
    saveToDownloads(URL.createObjectURL(new Blob([text.slice()])), name),
};
