// Sends the inspections that are still on this phone, from whichever site they are, and says how each stands.
import { RETRY_MS, deliver, entriesOf, photosOf } from "./construction-store.js";

const box = document.querySelector("[data-waiting-entries]");
const lines = new Map();
let busy = false;

function say(entry, level, text, href = entry.url) {
  if (!lines.has(entry.id)) lines.set(entry.id, box.appendChild(document.createElement("p")));
  const line = Object.assign(lines.get(entry.id), { className: `notice notice-${level}` });
  const link = Object.assign(document.createElement("a"), { href, textContent: "Open it" });
  line.replaceChildren(`Your inspection of ${entry.site} ${text} `, link);
}

async function sendAll() {
  if (busy) return;
  busy = true;
  for (const entry of await entriesOf(box.dataset.user)) {
    const answer = entry.waiting ? await deliver(entry, await photosOf(entry)) : entry;
    if (answer.saved) say(entry, "success", "has now been sent.", answer.saved);
    else if (answer.problems) say(entry, "error", "needs a correction before it can be logged.");
    else if (entry.waiting) say(entry, "warning", `is waiting on this device. ${answer.error}`);
    else say(entry, "warning", "was begun on this device and has not been sent.");
  }
  busy = false;
}

sendAll();
setInterval(sendAll, RETRY_MS);
window.addEventListener("online", sendAll);
