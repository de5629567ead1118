// A service worker that keeps every file of one build. web/build-site.js writes BUILD above this.

/* global BUILD */

const PREFIX = `inarow ${self.registration.scope} `;
const CACHE = PREFIX + BUILD.version;

async function keep() {
  const cache = await caches.open(CACHE);
  // A file of the last build may still be fresh in the browser's own cache.
  await cache.addAll(["./", ...BUILD.files].map((name) => new Request(name, { cache: "no-cache" })));
}

async function dropOthers() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
  await self.clients.claim();
}

// A new build takes over once no tab shows the old one, so that their files never mix.
self.addEventListener("install", (event) => event.waitUntil(keep()));
self.addEventListener("activate", (event) => event.waitUntil(dropOthers()));
self.addEventListener("fetch", (event) => {
  const kept = caches.match(event.request, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });
  // A browser refuses a redirected answer to a navigation, and some hosts redirect index.html.
  const plain = (response) => (response.redirected ? new Response(response.body, response) : response);
  event.respondWith(kept.then((response) => (response ? plain(response) : fetch(event.request))));
});
