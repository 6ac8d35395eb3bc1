// Keeps the Field log and its forms on the phone, for construction-worker.js to open. Browsers allow it only over HTTPS.
const FRESH_MS = 12 * 60 * 60 * 1000;
const MOST_FORMS = 40;
const PREFIX = "field-log-";
const FIRST_RELEASE = "inspection-form";
const NAMES_A_PART = /(?:<link [^>]*href="|<(?:script|img) [^>]*src="|(?:from |import[ (])"(?=\.)|url\("?)([\w./-]+\.\w+)[")]/g;
const keptParts = new Set();

// Copies show names and sites, so only those of whoever is signed in may stay.
export async function eraseCopies({ sparing } = {}) {
  for (const name of (await window.caches?.keys()) ?? []) {
    const isOthers = name.startsWith(PREFIX) && name !== PREFIX + sparing;
    if (isOthers || (name === FIRST_RELEASE && !sparing)) await caches.delete(name);
  }
}

// Follows a page to its styles and scripts, and those to the fonts and modules that they name.
async function keepParts(cache, text, base) {
  for (const [, address] of text.matchAll(NAMES_A_PART)) {
    const url = new URL(address, base);
    if (url.origin !== location.origin || !url.pathname.startsWith("/static/") || keptParts.has(url.pathname)) continue;
    keptParts.add(url.pathname);
    const part = await fetch(url);
    if (!part.ok) continue;
    await cache.put(url.pathname, part.clone());
    if (/\.(js|css)$/.test(url.pathname)) await keepParts(cache, await part.text(), url);
  }
}

async function keepPage(cache, path, { anew }) {
  const copy = await cache.match(path);
  if (!anew && Date.now() - copy?.headers.get("X-Kept-At") < FRESH_MS) return;
  const page = await fetch(path, { headers: { "X-Requested-With": "fetch" } });
  if ([403, 404].includes(page.status)) await cache.delete(path);
  if (!page.ok || page.redirected) return;
  const headers = { "X-Kept-At": Date.now() };
  for (const name of ["Content-Type", "Content-Security-Policy"]) headers[name] = page.headers.get(name);
  const html = await page.text();
  await keepParts(cache, html, page.url);
  await cache.put(path, new Response(html, { headers }));
}

async function markKept(cache) {
  for (const tag of document.querySelectorAll("[data-kept-form]")) tag.hidden = !(await cache.match(tag.dataset.keptForm));
}

async function refresh(cache, { worker, fieldLog }, isInField) {
  await navigator.serviceWorker.register(worker, { scope: "/" });
  // The first release's worker looked after the forms alone.
  for (const each of await navigator.serviceWorker.getRegistrations()) {
    if (new URL(each.scope).pathname === fieldLog) await each.unregister();
  }
  await navigator.serviceWorker.ready;
  if (isInField) await keepPage(cache, location.pathname, { anew: true });
  await keepPage(cache, fieldLog, { anew: false });
  const page = new DOMParser().parseFromString(await (await cache.match(fieldLog)).text(), "text/html");
  for (const { dataset } of [...page.querySelectorAll("[data-kept-form]")].slice(0, MOST_FORMS)) {
    await keepPage(cache, dataset.keptForm, { anew: false });
    await markKept(cache);
  }
  await caches.delete(FIRST_RELEASE);
  document.body.dataset.worksOffline = "";
}

// Opening the Field log or a form starts this. The pages that lead there only keep the copies fresh.
export async function keepCopies(settings) {
  const [name, isInField] = [PREFIX + settings.user, location.pathname.startsWith(settings.fieldLog)];
  try {
    if (!navigator.serviceWorker || !(isInField || (await caches.has(name)))) return;
    const cache = await caches.open(name);
    await markKept(cache);
    // Shown in place of another page, the Field log has just seen the signal fail.
    const isStandIn = document.querySelector("[data-stand-in]") && location.pathname !== settings.fieldLog;
    if (navigator.onLine && !isStandIn) await refresh(cache, settings, isInField);
  } catch {
    // No signal or no room. The copies that are there stay.
  }
}
