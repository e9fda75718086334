// The packs that this browser stores. They are too large for localStorage.

import { Database } from "./database.js";
import { ROOT_URL } from "./page.js";

export interface Pack {
  name: string;
  bytes: Uint8Array;
}

const database = new Database("picnic", "packs");
/** Two sites on one host share their databases, so each key starts with the site's path. */
const SITE_PATH = ROOT_URL.pathname;

/** Returns each pack with its key, the oldest first. */
export async function readPacks(): Promise<[string, Pack][]> {
  // The first release stored one pack, or `undefined`, under the bare path.
  const range = IDBKeyRange.bound(SITE_PATH, `${SITE_PATH}#\uffff`);
  const entries = await database.readAll<Pack | undefined>(range);
  return entries.filter((entry): entry is [string, Pack] => entry[1] !== undefined);
}

/** Adds `pack` and, in the same transaction, deletes the one with `replacedKey`. */
export function addPack(pack: Pack, replacedKey?: string): Promise<void> {
  return database.write((store) => {
    store.add(pack, `${SITE_PATH}#${new Date().toISOString()}`);
    if (replacedKey !== undefined) store.delete(replacedKey);
  });
}

export function deletePack(key: string): Promise<void> {
  return database.write((store) => store.delete(key));
}
