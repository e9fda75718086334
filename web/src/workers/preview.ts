// The start of the service worker of `picnic serve STORY`, before offline.ts. A designer must see an
// edit at the first load, so the served page is preferred to the stored one.

export {};
declare const self: ServiceWorkerGlobalScope;

// Responding keeps the event from the later listeners.
self.addEventListener("fetch", (event) => {
  if (event.request.mode !== "navigate") return;
  const findStoredPage = async (): Promise<Response> =>
    (await caches.match(self.registration.scope)) ?? Response.error();
  event.respondWith(fetch(event.request).catch(findStoredPage));
});
