// The contents of the site's cache: the stored page, and the files beside it.

import { getCachePrefix, listEarlierCacheNames } from "./cache-name.js";
import { BYPASS_CACHES, DECOMPRESSED_QUERY, download, storeFile } from "./downloads.js";
import { selectStoryLanguage } from "./language.js";
import type { BuildManifest } from "./manifest.js";
import { listAllPaths, listCodePaths, listPlaybackPaths } from "./offline-plan.js";
import { ROOT_URL, readManifest } from "./page.js";

export interface SitePage {
  html: string;
  build: BuildManifest;
}

function parsePage(html: string): SitePage {
  return { html, build: readManifest(new DOMParser().parseFromString(html, "text/html")) };
}

export async function fetchPublishedPage(): Promise<SitePage> {
  const page = parsePage(await (await download(ROOT_URL, BYPASS_CACHES)).text());
  if (!page.html.includes("</html>")) throw new Error(`the page at ${ROOT_URL.href} is truncated`);
  return page;
}

function getUrl(path: string): string {
  return new URL(path, ROOT_URL).href;
}

export class OfflineCache {
  /** The page from which the next visit starts. */
  page: SitePage | undefined;
  /** Whether an earlier release's copy is still served offline, in place of `page`. */
  hasEarlierRelease = false;
  private urls = new Set<string>();

  constructor(private readonly cache: Cache) {}

  /** Reads the contents again, since the player and other tabs add to them. */
  async reloadContents(): Promise<void> {
    const html = await (await this.cache.match(ROOT_URL))?.text();
    this.page = html === undefined ? undefined : parsePage(html);
    this.urls = new Set((await this.cache.keys()).map((request) => request.url));
    this.hasEarlierRelease = (await listEarlierCacheNames(ROOT_URL)).length > 0;
  }

  hasFile(path: string): boolean {
    return this.urls.has(getUrl(path));
  }

  /** Lists the stories of `build` that its page could play offline, with all their recordings. */
  listCompleteStories(build: BuildManifest): string[] {
    const hasFiles = (paths: string[]): boolean => paths.every((path) => this.hasFile(path));
    if (!hasFiles(listCodePaths(build))) return [];
    return build.stories
      .filter((story) => hasFiles(listPlaybackPaths(build, story, selectStoryLanguage)))
      .map((story) => story.name);
  }

  async addFile(build: BuildManifest, path: string): Promise<void> {
    await storeFile(path, build.rootPaths.includes(path));
    this.urls.add(getUrl(path));
  }

  /** Makes the next visit start from `page`, and deletes what it and `runningBuild` do not use. */
  async replacePage(page: SitePage, runningBuild: BuildManifest): Promise<void> {
    const headers = { "Content-Type": "text/html; charset=utf-8" };
    await this.cache.put(ROOT_URL, new Response(page.html, { headers }));
    // Their paths have no hash, so they count as missing until they are downloaded again.
    if (this.page) for (const path of page.build.rootPaths) this.urls.delete(getUrl(path));
    this.page = page;
    await this.deleteUnusedFiles([runningBuild]);
    for (const name of await listEarlierCacheNames(ROOT_URL)) await caches.delete(name);
    this.hasEarlierRelease = false;
  }

  /** Moves the stored page to where it is served only offline, as an earlier release's is. */
  async moveToFallbackCache(): Promise<void> {
    const response = await this.cache.match(ROOT_URL);
    if (!response) return;
    await (await caches.open(`${getCachePrefix(ROOT_URL)}fallback`)).put(ROOT_URL, response);
    await this.cache.delete(ROOT_URL);
  }

  /** Deletes the files that neither the stored page nor `otherBuilds` use. */
  async deleteUnusedFiles(otherBuilds: BuildManifest[]): Promise<void> {
    const builds = this.page ? [this.page.build, ...otherBuilds] : otherBuilds;
    const usedPaths = builds.flatMap((build) => [
      ...listAllPaths(build, selectStoryLanguage),
      build.fontPath,
    ]);
    const usedUrls = new Set([".", ...usedPaths].map(getUrl));
    await this.deleteFiles((url) => !usedUrls.has(url.replace(DECOMPRESSED_QUERY, "")));
  }

  /** They only make a start faster, and are larger than all the recordings. */
  deleteDecompressedModules(): Promise<void> {
    return this.deleteFiles((url) => url.endsWith(DECOMPRESSED_QUERY));
  }

  private async deleteFiles(shouldDelete: (url: string) => boolean): Promise<void> {
    for (const { url } of await this.cache.keys()) {
      if (!shouldDelete(url)) continue;
      await this.cache.delete(url);
      this.urls.delete(url);
    }
  }
}
