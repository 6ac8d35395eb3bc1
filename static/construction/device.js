// On every page of a browser that has used the field log: says what is unsent, and leaves nothing after signing out.
import { element } from "../shared/element.js";
import { eraseCopies } from "./copies.js";
import { changes, entriesOf, forget } from "./store.js";

const signOut = document.querySelector("form.who");
const { user, fieldLog } = signOut?.dataset ?? {};
let unsent = [];

const count = async () => (unsent = await entriesOf(user));
const inspections = ({ length }) => (length === 1 ? "1 inspection on this device has" : `${length} inspections on this device have`);

function remind() {
  const finished = unsent.filter((entry) => entry.waiting || entry.problems);
  if (!finished.length || document.querySelector("[data-waiting-entries]")) return;
  const line = element("p", { className: "notice notice-warning" });
  const link = element("a", { href: fieldLog, textContent: "Open the Field log" });
  line.append(`${inspections(finished)} not been sent. `, link);
  document.getElementById("main").prepend(line);
}

async function leave(event) {
  if (event.target.getAttribute("action") !== signOut.getAttribute("action")) return;
  if (!unsent.length) return void eraseCopies();
  event.preventDefault();
  if (!confirm(`${inspections(unsent)} not been sent. Signing out erases what is unsent. Sign out anyway?`)) return;
  await Promise.all([eraseCopies(), ...unsent.map(forget)]);
  event.target.submit();
}

if (user) {
  eraseCopies({ sparing: user });
  count().then(remind);
  changes.addEventListener("change", count);
  document.addEventListener("visibilitychange", count);
  document.addEventListener("submit", leave);
} else if (document.querySelector("a.who")) {
  // Entries outlast a sign-in that merely ran out, and show again only to their writer.
  eraseCopies();
}
