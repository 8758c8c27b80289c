// Keeps the whole site in the browser's cache, so that it works offline.
//
// A file is cached under its hash, so a new release downloads only what has changed. The new release
// takes over once every tab of the old one is closed, so a page never mixes the two.

/** @type {Record<string, string>} Each file's path and hash, which build.js fills in. */
const FILES = {};

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const CACHE = `flank ${scope}`;

const keyOf = (/** @type {string} */ path) => `${scope}${path}?${encodeURIComponent(FILES[path])}`;

/** @param {string} path */
async function store(path) {
  const cache = await caches.open(CACHE);
  if (await cache.match(keyOf(path))) return;
  // Some hosts add to a page, so only the other files can be held to their hashes.
  const response = await fetch(scope + path, { cache: "no-cache", integrity: path && FILES[path] });
  if (!response.ok) throw new Error(`${path}: status ${response.status}`);
  await cache.put(keyOf(path), response);
}

async function dropOldFiles() {
  const [cache, wanted] = [await caches.open(CACHE), Object.keys(FILES).map(keyOf)];
  for (const { url } of await cache.keys()) if (!wanted.includes(url)) await cache.delete(url);
}

worker.addEventListener("install", (event) => event.waitUntil(Promise.all(Object.keys(FILES).map(store))));
worker.addEventListener("activate", (event) =>
  event.waitUntil(dropOldFiles().then(() => worker.clients.claim())),
);

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url
    .slice(scope.length)
    .replace(/[?#].*/, "")
    .replace(/^index\.html$/, "");
  if (!request.url.startsWith(scope) || !Object.hasOwn(FILES, path)) return;
  const cached = caches.match(keyOf(path), { cacheName: CACHE, ignoreVary: true });
  event.respondWith(cached.then((response) => response ?? fetch(request)));
});
