// Lists the inspections that are still on this phone, from whichever site they are, and sends those that are ready.
import { element } from "../shared/element.js";
import { keepCopies } from "./copies.js";
import "./device.js";
import { RETRY_MS, deliver, isDue, underWay } from "./sending.js";
import { changes, entriesOf, forget, photosOf } from "./store.js";

const box = document.querySelector("[data-waiting-entries]");
const { user } = box.dataset;
const lines = new Map();
const errors = new Map();
let inForm;
let busy = false;

// The inspection form shows and sends the entry that it has open. Until it has said which, nothing is listed.
export function leaveToForm(entry) {
  inForm = entry.id;
  sendAll();
}
const isReady = () => inForm || !document.querySelector("form[data-inspection]");

function lineFor(entry) {
  if (lines.has(entry.id)) return lines.get(entry.id);
  const line = box.appendChild(element("div"));
  const link = element("a", { href: `${entry.url}?entry=${encodeURIComponent(entry.id)}`, textContent: "Open it" });
  const discard = element("button", { type: "button", className: "btn btn-link", textContent: "Throw it away" });
  discard.onclick = async () => {
    if (!confirm(`Throw away this inspection of ${entry.site}, and its photos?`)) return;
    await underWay.get(entry.id)?.stop();
    forget(entry);
  };
  line.append(element("p", { className: "mb-1" }), element("p", { className: "actions mb-0" }));
  line.lastChild.append(link, discard);
  lines.set(entry.id, line);
  return line;
}

function say(entry, level, text) {
  const { day, time } = Object.fromEntries(entry.fields);
  const hour = time && new Date(`2000-01-01T${time}`).toLocaleTimeString("en-US", { timeStyle: "short" });
  const line = Object.assign(lineFor(entry), { className: `notice notice-${level}` });
  const words = `Your inspection of ${entry.site} (${[day, hour].filter(Boolean).join(", ")}) ${text}`;
  if (line.firstChild.textContent !== words) line.firstChild.textContent = words;
  return line;
}

export function noteAnswer(entry, answer) {
  errors.set(entry.id, answer.error);
  if (answer.saved) {
    const link = element("a", { href: answer.saved, textContent: "Open it" });
    say(entry, "success", "has now been sent.").lastChild.replaceChildren(link);
    lines.delete(entry.id);
  }
  list();
}

async function list() {
  if (!isReady()) return [];
  const all = await entriesOf(user);
  const entries = all.filter((entry) => entry.id !== inForm);
  for (const [id, line] of lines) {
    if (entries.some((entry) => entry.id === id)) continue;
    line.remove();
    lines.delete(id);
  }
  for (const entry of entries) {
    const news = underWay.get(entry.id)?.text ?? errors.get(entry.id) ?? "";
    if (entry.waiting) say(entry, "warning", `is waiting on this device. ${news}`);
    else if (entry.problems) say(entry, "error", "needs a correction before it can be logged.");
    else say(entry, "warning", "was begun on this device and has not been sent.");
  }
  document.querySelector("[data-nothing-unsent]")?.toggleAttribute("hidden", all.length > 0);
  return entries;
}

async function sendAll(event) {
  const entries = await list();
  if (busy) return;
  busy = true;
  try {
    for (const { id } of entries) {
      // Read again, since the one before may have taken many minutes.
      const entry = (await entriesOf(user)).find((each) => each.id === id && each.waiting && id !== inForm);
      if (entry && !underWay.has(id) && (event || isDue(entry))) {
        noteAnswer(entry, await deliver(entry, await photosOf(entry)));
      }
    }
  } finally {
    busy = false;
  }
}

changes.addEventListener("change", list);
changes.addEventListener("progress", list);
window.addEventListener("online", sendAll);
setInterval(() => sendAll(), RETRY_MS);
sendAll();
keepCopies(box.dataset);
