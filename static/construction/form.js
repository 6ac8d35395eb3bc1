// The inspection form: kept on the phone as it is filled in, and sent when there is a signal.
import { element } from "../shared/element.js";
import { pickPhotos } from "./photos.js";
import { RETRY_MS, deliver, isDue, underWay } from "./sending.js";
import { changes, entriesOf, forget, keep, keepPhotos, newKey, photosOf } from "./store.js";
import { leaveToForm, noteAnswer } from "./waiting.js";

const STALE_MS = 10 * 60 * 1000;
const form = document.querySelector("form[data-inspection]");
const banner = document.querySelector("[data-kept]");
const summary = document.querySelector("[data-problems]");
const { user, site, upload, zone: timeZone } = form.dataset;
const loadedAt = Date.now();
const photos = [];
let entry, safe;

// A kept page was made long ago. On a fresh one, the office's clock is trusted over the phone's.
function now() {
  const age = Date.now() - Number(form.dataset.realTime);
  return new Date(Number(form.dataset.shownAt) + (age < STALE_MS ? Date.now() - loadedAt : age));
}
const today = () => now().toLocaleDateString("en-US", { timeZone });
const isSafe = () => safe.entry && safe.photos;
const named = () => new URLSearchParams(location.search).get("entry");
const name = (id) => history.replaceState(null, "", id ? `?entry=${encodeURIComponent(id)}` : location.pathname);

function tell(text, ...buttons) {
  banner.hidden = !text;
  banner.querySelector("[role=status]").textContent = text;
  for (const button of banner.querySelectorAll("button")) button.hidden = !buttons.some((each) => each in button.dataset);
}

async function save() {
  // Without this, a browser may clear its storage when the phone is full or the site goes unused.
  if (!entry.fields) navigator.storage?.persist?.().catch(() => {});
  const typed = ([field, value]) => typeof value === "string" && field !== "csrfmiddlewaretoken";
  Object.assign(entry, { fields: [...new FormData(form)].filter(typed), photoCount: photos.length });
  safe.entry = await keep(entry);
  const status = isSafe() ? "Kept on this device" : "This browser cannot keep it. Stay on this page.";
  form.querySelector("[data-save-status]").textContent = status;
}

function bringUpToDate() {
  if (now() - form.dataset.shownAt < 60_000) return;
  form.elements.day.value = today();
  form.elements.time.value = now().toLocaleTimeString("en-GB", { timeZone, timeStyle: "short" });
}

function take(chosen, itsPhotos = []) {
  [entry, safe] = [chosen, { entry: true, photos: true }];
  photos.splice(0, Infinity, ...itsPhotos);
  leaveToForm(entry);
}

function begin() {
  const url = location.pathname;
  take({ id: `${user} ${url} ${newKey()}`, url, user, site, upload, begunOn: today(), uploaded: {} });
  name();
}

function beginAnother() {
  form.reset();
  begin();
  bringUpToDate();
  picker.redraw();
  showProblems();
  tell("");
  form.inert = false;
  form.querySelector("[data-save-status]").textContent = "";
}

// Only today's unfinished entry opens by itself. Any other is listed above the form, with its date.
async function resume() {
  const own = (await entriesOf(user)).filter((each) => each.url === location.pathname);
  const kept = own.findLast((each) => (named() ? each.id === named() : !each.waiting && each.begunOn === today()));
  const itsPhotos = kept && (await photosOf(kept));
  if (!itsPhotos) return false;
  take(kept, itsPhotos);
  for (const [field, value] of entry.fields) if (field !== "photos" && form.elements[field]) form.elements[field].value = value;
  form.querySelector("details :checked:not([value=unused])")?.closest("details").setAttribute("open", "");
  showProblems(entry.problems);
  tell("This is the entry that you began earlier. It has not been sent. Check its date and time.", "another", "discard");
  return true;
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

function showProgress() {
  const text = entry.waiting && underWay.get(entry.id)?.text;
  // Once the entry itself is leaving, the office may have it.
  if (text) tell(text, ...(text.includes("photo") ? ["edit"] : []), ...(isSafe() ? ["another"] : []));
}

// The form is locked while it waits: the office may have it already, and a changed one would be a second entry.
async function send() {
  const sent = entry;
  if (underWay.has(sent.id) || !sent.waiting) return;
  form.inert = true;
  const delivery = deliver(sent, [...photos]);
  showProgress();
  const answer = await delivery;
  if (entry !== sent) return noteAnswer(sent, answer);
  if (answer.saved) {
    entry.waiting = false;
    location.replace(answer.saved);
    return;
  }
  form.inert = entry.waiting;
  if (answer.problems) {
    tell("");
    showProblems(answer.problems);
  } else if (entry.waiting && isSafe()) {
    const next = "Your entry and its photos are safe on this device. They go by themselves while this page or the Field log is open.";
    tell(`Not sent yet. ${answer.error} ${next}`, "retry", "edit", "another");
  } else if (entry.waiting) {
    const next = "This browser cannot keep your entry, so leave this page open until it has gone.";
    tell(`Not sent yet. ${answer.error} ${next}`, "retry", "edit");
  }
}

// After a reload, the banner at the top says whether the entry has gone.
history.scrollRestoration = "manual";
// Until the kept entry has been read, a press must not send the form the plain way.
form.addEventListener("submit", (event) => event.preventDefault());
if ("bound" in form.dataset) begin();
else if (!(await resume())) {
  begin();
  bringUpToDate();
}

const picker = pickPhotos(form.elements.photos_files, form.querySelector("[data-photos]"), photos, async () => {
  safe.photos = await keepPhotos(entry, photos);
  await save();
});
form.addEventListener("input", save);
form.addEventListener("submit", async () => {
  await picker.added();
  Object.assign(entry, { waiting: true, problems: undefined });
  name(entry.id);
  await save();
  showProblems();
  send();
  banner.focus();
});
form.querySelector("[data-rest-unused]")?.addEventListener("click", () => {
  for (const practice of form.querySelectorAll(".practice:not(:has(:checked))")) practice.querySelector("[value=unused]").checked = true;
  save();
});
banner.querySelector("[data-retry]").onclick = send;
banner.querySelector("[data-another]").onclick = beginAnother;
banner.querySelector("[data-edit]").onclick = async () => {
  entry.waiting = false;
  await underWay.get(entry.id)?.stop();
  form.inert = false;
  save();
  tell("It will not go until you send it again.", "discard");
};
banner.querySelector("[data-discard]").onclick = async () => {
  if (!confirm("Throw away this entry and its photos?")) return;
  await forget(entry);
  beginAnother();
};
// A phone keeps a tab open for days.
document.addEventListener("visibilitychange", () => {
  if (document.hidden || named() || "bound" in form.dataset) return;
  if (!entry.fields) {
    entry.begunOn = today();
    bringUpToDate();
  } else if (entry.begunOn !== today() && isSafe()) beginAnother();
});
changes.addEventListener("progress", showProgress);
window.addEventListener("online", send);
window.addEventListener("beforeunload", (event) => entry.waiting && !isSafe() && event.preventDefault());
setInterval(() => isDue(entry) && send(), RETRY_MS);
send();
