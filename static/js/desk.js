// The reviewer's checklist and comments, without page loads.
import { enhance } from "./forms.js";
import { send, withToken } from "./send.js";

const MARK_KEYS = { m: "met", n: "not_met", a: "not_applicable", u: "" };
const MOVE_KEYS = { j: 1, k: -1 };

function checklist(form) {
  const rows = [...form.querySelectorAll("[data-item]")];
  const status = form.querySelector("[data-save-status]");
  let saving = Promise.resolve();
  let unsaved = 0;
  let failure = "";

  function tally() {
    const marked = (selector) => form.querySelectorAll(`input${selector}:checked`).length;
    const text = `${marked("[type=radio]")} of ${rows.length} marked, ${marked("[value=not_met]")} not met`;
    form.querySelector("[data-tally]").textContent = text;
  }

  function show(row, mark) {
    row.querySelectorAll("[type=radio]").forEach((radio) => (radio.checked = radio.value === mark));
    tally();
  }

  function save(row, mark) {
    const seen = row.querySelector("[type=hidden]");
    show(row, mark);
    if (!unsaved++) failure = "";
    status.textContent = "Saving…";
    saving = saving.then(async () => {
      const body = new URLSearchParams({ [`mark:${row.dataset.item}`]: mark, [seen.name]: seen.value });
      body.set("version", form.elements.version.value);
      const answer = await send(location.pathname, withToken(body, form));
      seen.value = answer.saved ? mark : (answer.mark ?? seen.value);
      row.querySelector(".error-message")?.remove();
      if (!answer.saved) failure = `Not saved. ${answer.error}`;
      if (!--unsaved) status.textContent = failure || "Saved";
      if (answer.saved) return;
      show(row, seen.value);
      const note = Object.assign(document.createElement("span"), { className: "error-message" });
      note.textContent = failure;
      row.firstElementChild.append(note);
    });
  }

  // A click, not a change: marking an item the same way again confirms it for a new version.
  form.addEventListener("click", ({ target }) => {
    if (target.type === "radio") save(target.closest("[data-item]"), target.value);
  });
  form.addEventListener("keydown", (event) => {
    const row = event.target.closest("[data-item]");
    const key = event.key.toLowerCase();
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in MARK_KEYS && !row.querySelector(":disabled")) save(row, MARK_KEYS[key]);
    else if (!(key in MOVE_KEYS)) return;
    event.preventDefault();
    rows[rows.indexOf(row) + (MOVE_KEYS[key] ?? (key === "u" ? 0 : 1))]?.focus();
  });
  // Marks typed quickly queue up, and leaving the page would drop the rest.
  window.addEventListener("beforeunload", (event) => {
    if (unsaved) event.preventDefault();
  });
  tally();
}

function comments(region) {
  const newComment = () => region.querySelector("[data-new-comment]");

  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-view]");
    const frame = document.querySelector(".viewer iframe");
    if (!link || !frame?.offsetParent) return; // On a phone the document opens in its own tab.
    event.preventDefault();
    // A new frame, because a viewer ignores a change of page in its address.
    const address = `${link.href}${link.hash ? "&" : "#"}navpanes=0`;
    frame.replaceWith(Object.assign(frame.cloneNode(), { src: address }));
    for (const tab of document.querySelectorAll(".viewer [data-view]")) {
      tab.ariaCurrent = tab.dataset.view === link.dataset.view ? "true" : null;
    }
    if (newComment()) newComment().elements.document.value = link.dataset.view;
  });

  region.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-library]") || !target.value) return;
    const { text, section } = target.selectedOptions[0].dataset;
    const fields = target.form.elements;
    fields.text.value = [fields.text.value.trim(), text].filter(Boolean).join(" ");
    fields.section.value ||= section;
  });

  region.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target;
    const body = withToken(new FormData(form), form);
    const response = await fetch(form.action, { method: "POST", body }).catch(() => null);
    const page = new DOMParser().parseFromString(response ? await response.text() : "", "text/html");
    const fresh = page.getElementById(region.id);
    if (!fresh) return form.submit(); // A refusal or a sign-in: let the full page explain.
    const adding = form === newComment();
    const chosenDocument = newComment()?.elements.document.value;
    if (!adding && newComment()) fresh.querySelector("[data-new-comment]")?.replaceWith(newComment());
    region.replaceChildren(...fresh.childNodes);
    if (newComment()) newComment().elements.document.value = chosenDocument;
    (adding ? newComment()?.elements.text : region.querySelector("[data-list]"))?.focus({ preventScroll: true });
    enhance(region);
  });
}

document.querySelectorAll("[data-checklist]").forEach(checklist);
document.querySelectorAll("[data-swap]").forEach(comments);
