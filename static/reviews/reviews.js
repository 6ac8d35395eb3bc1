// The reviewer's checklist and comments, without page loads.
import { element } from "../shared/element.js";
import { enhance } from "../shared/forms.js";
import { send, withToken } from "../shared/send.js";

const MARK_KEYS = { m: "met", n: "not_met", a: "not_applicable", u: "" };
const MOVE_KEYS = { j: 1, k: -1 };
const PAUSE_MS = 500;

function checklist(form) {
  const rows = [...form.querySelectorAll("[data-item]")];
  const status = form.querySelector("[data-save-status]");
  const typing = new Map(); // Comments that wait for a pause, with their timers.
  let saving = Promise.resolve();
  let unsaved = 0;
  let failure = "";

  function tally() {
    const marked = (selector) => form.querySelectorAll(`input${selector}:checked`).length;
    const stale = form.querySelectorAll("[data-stale]").length;
    const text = `${marked("[type=radio]")} of ${rows.length} marked, ${marked("[value=not_met]")} not met`;
    form.querySelector("[data-tally]").textContent = stale ? `${text}, ${stale} to check again` : text;
    if (!stale) form.querySelector("[data-stale-notice]")?.remove();
  }

  function show(row, mark) {
    row.querySelectorAll("[type=radio]").forEach((radio) => (radio.checked = radio.value === mark));
    tally();
  }

  // One at a time, each with the values that the one before it left.
  function queue(row, values, then) {
    if (!unsaved++) failure = "";
    status.textContent = "Saving…";
    saving = saving.then(async () => {
      const body = new URLSearchParams({ ...values(), version: form.elements.version.value });
      const answer = await send(location.pathname, withToken(body, form));
      row.querySelector(".error-message")?.remove();
      then(answer, body);
      if (!answer.saved) {
        failure = `Not saved. ${answer.error}`;
        row.firstElementChild.append(element("span", { className: "error-message", textContent: failure }));
      }
      if (!--unsaved) status.textContent = failure || "Saved";
    });
  }

  // A box that is already on the page stays, with whatever is being typed in it.
  function showComments(row, html) {
    const place = row.querySelector(".item-comments");
    const fresh = [...new DOMParser().parseFromString(html, "text/html").body.children];
    const ids = (parts) => parts.map((part) => part.dataset.comment).join();
    if (ids(fresh) !== ids([...place.children])) place.replaceChildren(...fresh);
  }

  function saveMark(row, mark) {
    const seen = row.querySelector("[name^=seen]");
    [...typing.keys()].forEach(saveComment);
    show(row, mark);
    queue(row, () => ({ [`mark:${row.dataset.item}`]: mark, [seen.name]: seen.value }), (answer) => {
      seen.value = answer.saved ? mark : (answer.mark ?? seen.value);
      if (!answer.saved) return show(row, seen.value);
      row.querySelector("[data-stale]")?.remove();
      showComments(row, answer.comments);
      tally();
    });
  }

  function saveComment(box) {
    clearTimeout(typing.get(box));
    if (!typing.delete(box) || !box.isConnected) return;
    const [was, revision] = box.parentElement.querySelectorAll("[type=hidden]");
    const values = () => Object.fromEntries([box, was, revision].map((each) => [each.name, each.value]));
    queue(box.closest("[data-item]"), values, (answer, sent) => {
      revision.value = answer.revision ?? revision.value;
      if (answer.saved) was.value = sent.get(box.name);
    });
  }

  // A click, not a change: marking an item the same way again confirms it for a new version.
  form.addEventListener("click", ({ target }) => {
    if (target.type === "radio") saveMark(target.closest("[data-item]"), target.value);
  });
  form.addEventListener("input", ({ target }) => {
    if (target.type !== "textarea") return;
    status.textContent = "";
    clearTimeout(typing.get(target));
    typing.set(target, setTimeout(saveComment, PAUSE_MS, target));
  });
  form.addEventListener("focusout", ({ target }) => saveComment(target));
  form.addEventListener("keydown", (event) => {
    const row = event.target.closest("[data-item]");
    const key = event.key.toLowerCase();
    if (!row || event.target.type === "textarea" || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "enter") return event.preventDefault(); // It would press "Mark the rest met".
    if (key in MARK_KEYS && !row.querySelector(":disabled")) saveMark(row, MARK_KEYS[key]);
    else if (!(key in MOVE_KEYS)) return;
    event.preventDefault();
    rows[rows.indexOf(row) + (MOVE_KEYS[key] ?? (key === "u" ? 0 : 1))]?.focus();
  });
  form.addEventListener("submit", (event) => {
    if (!unsaved) return;
    event.preventDefault();
    event.stopPropagation();
    saving.then(() => form.requestSubmit(event.submitter));
  });
  // Marks typed quickly queue up, and leaving the page would drop the rest.
  window.addEventListener("beforeunload", (event) => {
    if (unsaved || typing.size) event.preventDefault();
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
