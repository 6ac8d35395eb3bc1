// Saves a draft's page a moment after each change, and when the page is left.
import { send, withToken } from "./send.js";

const PAUSE_MS = 800;
const RETRY_MS = 10000;
const KEEPALIVE_BYTES = 60000;

export function autosave(form) {
  const status = form.querySelector("[data-save-status]");
  let timer = null;
  let saving = null;
  let clash = false;

  function save(leaving = false) {
    clearTimeout(timer);
    timer = null;
    const typed = [...new FormData(form)].filter(([, value]) => typeof value === "string");
    const body = withToken(new URLSearchParams(typed), form);
    const keepalive = leaving && body.toString().length < KEEPALIVE_BYTES;
    // One at a time, so that an older save never lands on top of a newer one.
    const turn = saving && !leaving ? saving : Promise.resolve();
    const mine = turn.then(() => send(location.pathname, body, { keepalive })).then((answer) => {
      status.textContent = answer.saved ? "Saved" : `Not saved. ${answer.error}`;
      clash = Boolean(answer.clash);
      if (!answer.saved && !clash) timer ??= setTimeout(save, RETRY_MS);
      if (saving === mine) saving = null;
    });
    saving = mine;
  }

  function changed() {
    status.textContent = "";
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  }

  form.addEventListener("input", changed);
  form.addEventListener("change", changed);
  form.addEventListener("submit", (event) => {
    clearTimeout(timer);
    timer = null;
    clash = false;
    if (!saving) return;
    event.preventDefault();
    event.stopPropagation();
    saving.then(() => form.requestSubmit(event.submitter));
  });
  // An answer that clashes with someone else's is nowhere but on this page.
  window.addEventListener("beforeunload", (event) => {
    if (clash) event.preventDefault();
  });
  document.addEventListener("visibilitychange", () => {
    if (document.hidden && timer) save(true);
  });
}
