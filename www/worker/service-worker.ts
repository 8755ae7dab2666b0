/** Keeps a copy of the site for when there is no network. */

import { files, version } from "built:release";

declare const self: ServiceWorkerGlobalScope;

const { scope } = self.registration;
/** Other sites may share this origin, and so its caches. */
const FAMILY = `viewfold ${scope} `;
const CACHE = FAMILY + version;

/** These are named for their content, so a copy is never out of date. */
const isImmutable = (file: string) => /^(part|default|lite|tools)-/.test(file);

/** Most visits need neither of these, so each is kept only once it has been used. */
const isOptional = (file: string) => /^(lite|tools)-/.test(file);

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  const needed = files.filter((file) => !isOptional(file));
  await cache.addAll(
    needed.map((file) => new Request(file, { cache: isImmutable(file) ? "default" : "no-cache" })),
  );
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(FAMILY) && name !== CACHE) await caches.delete(name);
  }
  await self.clients.claim();
}

/** The network comes first for anything that a new release may change. */
async function respond(event: FetchEvent, file: string): Promise<Response> {
  const { request } = event;
  const cache = await caches.open(CACHE);
  const kept = await cache.match(file);
  if (!isImmutable(file)) return fetch(request).catch(() => kept ?? Response.error());
  if (kept && request.cache !== "reload") return kept;
  const response = await fetch(request);
  if (response.ok) event.waitUntil(cache.put(file, response.clone()));
  return response;
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const [address = ""] = event.request.url.split(/[?#]/);
  if (event.request.method !== "GET" || !address.startsWith(scope)) return;
  const file = address.slice(scope.length) || "index.html";
  if (files.includes(file)) event.respondWith(respond(event, file));
});
