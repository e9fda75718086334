// An archive of named files: one line of JSON that lists each name and size, and then the contents.
// app/cli/src/publish/download_plan.rs writes it.

export type ArchiveEntry = [name: string, bytes: Uint8Array];

/** In a story's archive, the entry that lists the names in each of its recording archives. */
export const RECORDING_LIST_NAME = "recordings.json";

const NEWLINE = 0x0a;

export function decodeArchive(archive: Uint8Array): ArchiveEntry[] {
  let offset = archive.indexOf(NEWLINE) + 1;
  const header = new TextDecoder().decode(archive.subarray(0, offset));
  return (JSON.parse(header) as [string, number][]).map(([name, byteCount]) => [
    name,
    archive.subarray(offset, (offset += byteCount)),
  ]);
}
