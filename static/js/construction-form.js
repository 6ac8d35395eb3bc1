// The inspection form: kept on the phone as it is filled in, and sent when there is a signal.
import { element, pickPhotos } from "./construction-photos.js";
import { RETRY_MS, deliver, entriesOf, forget, keep, keepPhotos, photosOf } from "./construction-store.js";

const STALE_MS = 10 * 60 * 1000;
const form = document.querySelector("form[data-inspection]");
const banner = document.querySelector("[data-kept]");
const summary = document.querySelector("[data-problems]");
const { user, site, upload } = form.dataset;
const blank = { id: `${user} ${location.pathname}`, url: location.pathname, user, site, upload };

// After a reload, the banner at the top says whether the entry has gone.
history.scrollRestoration = "manual";
// Until the kept entry has been read, a press must not send the form the plain way.
form.addEventListener("submit", (event) => event.preventDefault());
const kept = (await entriesOf(user)).find((each) => each.id === blank.id);
const entry = kept ?? blank;
const photos = await photosOf(entry);
const safe = { entry: true, photos: true };
let sending = false;

function tell(text, ...buttons) {
  banner.hidden = !text;
  banner.querySelector("[role=status]").textContent = text;
  for (const button of banner.querySelectorAll("button")) button.hidden = !buttons.some((name) => name in button.dataset);
}

async function save() {
  entry.fields = [...new FormData(form)].filter(([name, value]) => typeof value === "string" && name !== "csrfmiddlewaretoken");
  safe.entry = await keep(entry);
  form.querySelector("[data-save-status]").textContent = isSafe() ? "Kept on this device" : "This browser cannot keep it. Stay on this page.";
}

const isSafe = () => safe.entry && safe.photos;

function restore() {
  for (const [name, value] of entry.fields) if (name !== "photos" && form.elements[name]) form.elements[name].value = value;
  form.querySelector("details :checked:not([value=unused])")?.closest("details").setAttribute("open", "");
}

// A page that was kept for use without a signal still shows the time that it was made.
function bringUpToDate() {
  const age = Date.now() - Number(form.dataset.realTime);
  if (age < STALE_MS) return;
  const now = new Date(Date.parse(`${form.dataset.shownAt}Z`) + age);
  form.elements.day.value = now.toLocaleDateString("en-US", { timeZone: "UTC" });
  form.elements.time.value = now.toISOString().slice(11, 16);
}

function showProblems(problems) {
  form.querySelectorAll(".error-message").forEach((line) => line.remove());
  form.querySelectorAll(".field-error").forEach((field) => field.classList.remove("field-error"));
  summary.replaceChildren();
  document.title = document.title.replace(/^(Error: )?/, problems ? "Error: " : "");
  if (!problems) return;
  const list = element("ul");
  for (const { id, label, text } of problems) {
    const field = id && document.getElementById(id)?.closest(".field");
    list.appendChild(element("li")).append(field ? element("a", { href: `#${id}`, textContent: `${label}: ${text}` }) : text);
    field?.classList.add("field-error");
    field?.firstElementChild.after(element("p", { className: "error-message", textContent: text }));
    field?.closest("details")?.setAttribute("open", "");
  }
  const box = summary.appendChild(element("div", { className: "error-summary", role: "alert", tabIndex: -1 }));
  box.append(element("h2", { textContent: "There is a problem" }), list);
  box.focus();
}

// The form is locked while it waits: the office may have it already, and a changed one would be a second entry.
async function send() {
  if (sending || !entry.waiting) return;
  sending = form.inert = true;
  const answer = await deliver(entry, photos, tell);
  if (answer.saved) {
    entry.waiting = false;
    location.replace(answer.saved);
    return;
  }
  sending = false;
  form.inert = entry.waiting;
  if (answer.problems) {
    tell("");
    showProblems(answer.problems);
    return;
  }
  const next = isSafe()
    ? "Your entry and its photos are safe on this device. They go by themselves while this page or the Construction page is open."
    : "This browser cannot keep your entry, so leave this page open until it has gone.";
  tell(`Not sent yet. ${answer.error} ${next}`, "retry", "edit");
}

// So that the form opens again with no signal. Browsers allow this only over HTTPS.
async function keepThePage() {
  await navigator.serviceWorker.register(form.dataset.worker);
  const cache = await caches.open("inspection-form");
  const parts = performance.getEntriesByType("resource").map((each) => each.name).filter((url) => url.includes("/static/"));
  await cache.addAll([...new Set(parts)]);
  const page = await fetch(location.pathname);
  if (page.ok && !page.redirected) await cache.put(location.pathname, page);
  form.dataset.worksOffline = "";
}

if (kept && !("bound" in form.dataset)) {
  restore();
  showProblems(entry.problems);
  tell("This is the entry that you began earlier. It has not been sent. Check its date and time.", "discard");
} else if (!("bound" in form.dataset)) bringUpToDate();

const photosAdded = pickPhotos(form.elements.photos_files, form.querySelector("[data-photos]"), photos, async () => {
  safe.photos = await keepPhotos(entry, photos);
  await save();
});
form.addEventListener("input", save);
form.addEventListener("submit", async () => {
  await photosAdded();
  Object.assign(entry, { waiting: true, problems: undefined });
  await save();
  showProblems();
  tell("Sending…");
  banner.focus();
  send();
});
form.querySelector("[data-rest-unused]")?.addEventListener("click", () => {
  for (const practice of form.querySelectorAll(".practice:not(:has(:checked))")) practice.querySelector("[value=unused]").checked = true;
  save();
});
banner.querySelector("[data-retry]").onclick = send;
banner.querySelector("[data-edit]").onclick = () => {
  entry.waiting = form.inert = false;
  save();
  tell("It will not go until you send it again.", "discard");
};
banner.querySelector("[data-discard]").onclick = async () => {
  if (!confirm("Throw away this entry and its photos?")) return;
  await forget(entry);
  form.reset();
  location.replace(location.pathname);
};
window.addEventListener("online", send);
window.addEventListener("beforeunload", (event) => entry.waiting && !isSafe() && event.preventDefault());
setInterval(send, RETRY_MS);
send();
if (navigator.serviceWorker) document.fonts.ready.then(keepThePage).catch(() => {});
