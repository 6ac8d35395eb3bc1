// Redraws the preview as the wording is typed, and offers each changed part its default.
import { element } from "../shared/element.js";
import { send, withToken } from "../shared/send.js";

const PAUSE_MS = 400;
const form = document.querySelector("[data-wording]");
let timer, latest = 0;

async function redraw() {
  const mine = ++latest;
  const answer = await send(location.pathname, withToken(new FormData(form), form));
  if (mine !== latest) return;
  document.querySelector("[data-preview-status]").textContent = answer.error ?? "";
  // The server has escaped what was typed.
  if (answer.html) document.querySelector("[data-preview]").innerHTML = answer.html;
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(redraw, PAUSE_MS);
});

for (const field of form.querySelectorAll("[data-default]")) {
  const undo = element("button", {
    type: "button",
    className: "btn btn-link",
    textContent: "Use the default for this part",
  });
  const offer = () => (undo.hidden = field.value === field.dataset.default);
  undo.addEventListener("click", () => {
    field.value = field.dataset.default;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    field.focus();
  });
  field.addEventListener("input", offer);
  field.parentElement.after(undo);
  offer();
}
