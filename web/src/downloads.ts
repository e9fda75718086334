// Reads the site's files from its cache, or downloads them into it.

import { XzReadableStream } from "xz-decompress";
import { getCacheName } from "./cache-name.js";
import { verifyFile } from "./offline-integrity.js";
import { ROOT_URL } from "./page.js";
import { waitUntil } from "./retry.js";

/** A download fails after this long without a byte. */
const STALL_TIMEOUT_MS = 20_000;
/** The query of the URL under which a module is cached after decompression. */
export const DECOMPRESSED_QUERY = "?decompressed";
/** Bypasses the service worker and the HTTP cache. */
export const BYPASS_CACHES: RequestInit = { cache: "no-store" };

type Chunk = Uint8Array<ArrayBuffer>;
type ChunkListener = (chunk: Chunk) => void;
/** A background download runs only while there is no foreground download. */
export type Priority = "foreground" | "background";

/** Undefined if the page is not secure, or the browser has disabled storage. */
export const siteCache: Promise<Cache | undefined> = (async (): Promise<Cache> =>
  caches.open(getCacheName(ROOT_URL)))().catch(() => undefined);
/** Downloads that are queued, running or being cached, by URL. */
const activeDownloads = new Map<string, SharedDownload>();
/** Dispatches `change` when a download ends or its priority is raised. */
const downloadEvents = new EventTarget();
/** The URLs whose download has failed. The HTTP cache may hold a wrong body for them. */
const failedUrls = new Set<string>();

async function findCached(url: URL): Promise<Response | undefined> {
  return (await siteCache)?.match(url).catch(() => undefined);
}

/** Downloads `url`, and calls `onChunk` as its body arrives. */
export async function download(
  url: URL,
  options: RequestInit,
  onChunk?: ChunkListener,
): Promise<Blob> {
  const abortController = new AbortController();
  options.signal?.addEventListener("abort", () => abortController.abort());
  let timer: number | undefined;
  const restartTimer = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => abortController.abort(), STALL_TIMEOUT_MS);
  };
  try {
    restartTimer();
    const response = await fetch(url, { ...options, signal: abortController.signal });
    if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
    const [reader, chunks] = [response.body.getReader(), [] as Chunk[]];
    for (let result; !(result = await reader.read()).done; restartTimer()) {
      chunks.push(result.value);
      onChunk?.(result.value);
    }
    return new Blob(chunks, { type: response.headers.get("Content-Type") ?? "" });
  } catch (error) {
    const cause = abortController.signal.aborted ? `no data for ${STALL_TIMEOUT_MS} ms` : error;
    throw new Error(`cannot download ${url.pathname}: ${String(cause)}`, { cause: error });
  } finally {
    clearTimeout(timer);
  }
}

function hasForegroundDownload(): boolean {
  return [...activeDownloads.values()].some(({ priority }) => priority === "foreground");
}

/** The download of one file into the cache, for all the callers that need it. */
class SharedDownload {
  readonly listeners: ChunkListener[] = [];
  readonly blob: Promise<Blob>;
  /** Why the file is not in the cache although `blob` has resolved. */
  cacheError: unknown;
  priority: Priority = "background";
  private preemption = new AbortController();

  constructor(
    private readonly url: URL,
    private readonly options: RequestInit,
  ) {
    activeDownloads.set(url.href, this);
    this.blob = this.downloadAndCache().finally(() => {
      activeDownloads.delete(url.href);
      downloadEvents.dispatchEvent(new Event("change"));
    });
  }

  /** Gives this download the whole bandwidth. Background downloads restart after it. */
  moveToForeground(): void {
    this.priority = "foreground";
    for (const other of activeDownloads.values())
      if (other.priority === "background") other.preemption.abort();
    downloadEvents.dispatchEvent(new Event("change"));
  }

  private async downloadAndCache(): Promise<Blob> {
    try {
      const blob = await this.downloadWhenScheduled();
      await verifyFile(this.url, blob);
      const cache = await siteCache;
      await cache?.put(this.url, new Response(blob)).catch((error: unknown) => {
        this.cacheError = error;
      });
      return blob;
    } catch (error) {
      failedUrls.add(this.url.href);
      throw error;
    }
  }

  private async downloadWhenScheduled(): Promise<Blob> {
    const options = failedUrls.has(this.url.href) ? BYPASS_CACHES : this.options;
    const isScheduled = (): boolean => this.priority === "foreground" || !hasForegroundDownload();
    for (;;) {
      // A foreground download may start between the wait and its continuation.
      do await waitUntil(downloadEvents, isScheduled);
      while (!isScheduled());
      const { signal } = (this.preemption = new AbortController());
      try {
        return await download(this.url, { ...options, signal }, (chunk) =>
          this.listeners.forEach((listener) => listener(chunk)),
        );
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    }
  }
}

function joinDownload(url: URL, options: RequestInit = {}): SharedDownload {
  return activeDownloads.get(url.href) ?? new SharedDownload(url, options);
}

function downloadFile(url: URL, priority: Priority, onChunk?: ChunkListener): Promise<Blob> {
  const sharedDownload = joinDownload(url);
  if (onChunk) sharedDownload.listeners.push(onChunk);
  if (priority === "foreground") sharedDownload.moveToForeground();
  return sharedDownload.blob;
}

/** Returns the file at `path`, which must contain a hash of its contents. */
export async function fetchFile(
  path: string,
  priority: Priority = "foreground",
  onChunk?: ChunkListener,
): Promise<Blob> {
  const url = new URL(path, ROOT_URL);
  return (await findCached(url))?.blob() ?? downloadFile(url, priority, onChunk);
}

/**
 * Caches the file at `path` in the background, and rejects with the cache's own error if that
 * fails. With `isMutable`, a cached file is replaced.
 */
export async function storeFile(path: string, isMutable: boolean): Promise<void> {
  const url = new URL(path, ROOT_URL);
  if (!isMutable && (await findCached(url))) return;
  const sharedDownload = joinDownload(url, isMutable ? BYPASS_CACHES : {});
  await sharedDownload.blob;
  if (sharedDownload.cacheError) throw sharedDownload.cacheError;
}

/** Returns the total size of the files at `paths`, or undefined if the host does not report one. */
export async function fetchByteCount(paths: string[]): Promise<number | undefined> {
  const fetchSize = async (path: string): Promise<number> => {
    const response = await fetch(new URL(path, ROOT_URL), { ...BYPASS_CACHES, method: "HEAD" });
    return response.ok ? Number(response.headers.get("Content-Length")) : 0;
  };
  const sizes = await Promise.all(paths.map(fetchSize)).catch(() => []);
  return sizes.reduce((sum, size) => sum + size, 0) || undefined;
}

export async function readBytes(source: Blob | ReadableStream): Promise<Uint8Array> {
  return new Uint8Array(await new Response(source).arrayBuffer());
}

export function decompress(file: Blob): Promise<Uint8Array> {
  return readBytes(new XzReadableStream(file.stream()));
}

/**
 * Returns the WebAssembly module in the compressed file at `path`, which is decompressed as it
 * arrives. `onProgress` receives the size of each downloaded chunk.
 */
export async function openModule(
  path: string,
  onProgress: (byteCount: number) => void,
): Promise<Response> {
  const url = new URL(path, ROOT_URL);
  // Decompressing the player is slow on a phone, so the result is cached too.
  const decompressedUrl = new URL(DECOMPRESSED_QUERY, url);
  const cachedModule = await findCached(decompressedUrl);
  if (cachedModule) return cachedModule;
  const compressedStream =
    (await findCached(url))?.body ??
    new ReadableStream<Chunk>({
      start: (controller): void => {
        const forwardChunk = (chunk: Chunk): void => {
          onProgress(chunk.length);
          controller.enqueue(chunk);
        };
        downloadFile(url, "foreground", forwardChunk).then(
          () => controller.close(),
          (error: unknown) => controller.error(error),
        );
      },
    });
  // Streaming compilation requires this MIME type.
  const headers = { "Content-Type": "application/wasm" };
  const module = new Response(new XzReadableStream(compressedStream), { headers });
  // A failure only makes the next start slower.
  (await siteCache)?.put(decompressedUrl, module.clone()).catch(console.warn);
  return module;
}
