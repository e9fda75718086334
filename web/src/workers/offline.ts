// The service worker. It only reads the cache, which downloads.ts and offline-copy.ts populate.

import { getCacheName, listEarlierCacheNames } from "../cache-name.js";

declare const self: ServiceWorkerGlobalScope;

const ROOT_URL = new URL(self.registration.scope);

/** `caches.match` alone would also search the caches of the host's other sites. */
async function matchInCaches(
  cacheNames: string[],
  request: Request | URL,
): Promise<Response | undefined> {
  for (const cacheName of cacheNames) {
    const response = await caches.match(request, { cacheName, ignoreVary: true });
    if (response) return response;
  }
  return undefined;
}

/** Returns the stored page at once. That page checks for a newer build. */
async function fetchPage(request: Request): Promise<Response> {
  const storedPage = await matchInCaches([getCacheName(ROOT_URL)], ROOT_URL);
  if (storedPage) return storedPage;
  // A page in an earlier release's cache never updates itself, so it is served only offline.
  return fetch(request).catch(
    async () =>
      (await matchInCaches(await listEarlierCacheNames(ROOT_URL), ROOT_URL)) ?? Response.error(),
  );
}

async function fetchFile(request: Request): Promise<Response> {
  const cacheNames = [getCacheName(ROOT_URL), ...(await listEarlierCacheNames(ROOT_URL))];
  return (await matchInCaches(cacheNames, request)) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(self.skipWaiting()));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  // The page uses `no-store` for files that it is about to cache again.
  if (request.cache === "no-store" && request.mode !== "navigate") return;
  const path = request.url.slice(ROOT_URL.href.length).replace(/[?#].*/, "");
  const isPage = request.mode === "navigate" && ["", "index.html"].includes(path);
  event.respondWith(isPage ? fetchPage(request) : fetchFile(request));
});
