// The name of the site's cache, for the page and the service worker.

/** Sites on one origin share cache storage, so each cache name starts with the site's path. */
export function getCachePrefix(rootUrl: URL): string {
  return `picnic ${rootUrl.pathname} `;
}

export function getCacheName(rootUrl: URL): string {
  return `${getCachePrefix(rootUrl)}files`;
}

/** Lists the caches that earlier releases of the site at `rootUrl` have left. */
export async function listEarlierCacheNames(rootUrl: URL): Promise<string[]> {
  return (await caches.keys()).filter(
    (name) => name.startsWith(getCachePrefix(rootUrl)) && name !== getCacheName(rootUrl),
  );
}
