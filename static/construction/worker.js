// Opens the copies that construction-copies.js has kept, when there is no signal, it stalls, or the server is down.
const FIELD_LOG = "/inspect/";
// The Field log stands in for these. Their own copies would show a status that may no longer be true.
const LEADS_THERE = /^\/(|my-cases\/|sites\/|(status|site-inspections|cases)\/[\w-]+\/(construction\/)?)$/;
const openedFromCopy = new Set();
let patienceMs = 8000;

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

const copyOf = (path) => caches.match(path, { ignoreVary: true });

// Resolves to nothing unless all of a usable answer comes in time.
function inTime(request) {
  const whole = fetch(request).then(async (response) => {
    await response.clone().blob();
    return response.status < 500 ? response : undefined;
  });
  return Promise.race([whole.catch(() => {}), new Promise((resolve) => setTimeout(resolve, patienceMs))]);
}

async function page({ request, resultingClientId }, path) {
  const copy = (await copyOf(path)) ?? (await copyOf(FIELD_LOG));
  if (!copy) return fetch(request);
  const fresh = await inTime(request);
  if (!fresh) openedFromCopy.add(resultingClientId);
  return fresh ?? copy;
}

async function part({ request, clientId }, path) {
  const copy = await copyOf(path);
  if (!copy) return fetch(request);
  return openedFromCopy.has(clientId) ? copy : ((await inTime(request)) ?? copy);
}

self.addEventListener("fetch", (event) => {
  const { method, mode, destination } = event.request;
  const { origin, pathname, searchParams } = new URL(event.request.url);
  if (method !== "GET" || origin !== location.origin || searchParams.has("wait")) return;
  if (mode === "navigate") {
    if (pathname.startsWith(FIELD_LOG) || LEADS_THERE.test(pathname)) event.respondWith(page(event, pathname));
  } else if (destination && pathname.startsWith("/static/")) event.respondWith(part(event, pathname));
});
