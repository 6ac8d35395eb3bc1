// Small improvements to forms and the menu. Every page works without them.
import { autosave } from "./autosave.js";
import "./uploads.js";

function hasAnswer(control) {
  if (control.type === "checkbox") return control.checked;
  if (control.type === "radio") return control.checked && control !== control.form.elements[control.name][0];
  return control.tagName !== "SELECT" && control.value !== "";
}

function showWhatApplies(root) {
  for (const part of root.querySelectorAll("[data-when]")) {
    const answer = part.closest("form").elements[part.dataset.when].value;
    part.hidden = !part.dataset.is.split(" ").includes(answer) && !part.querySelector(".field-error");
  }
}

export function enhance(root) {
  showWhatApplies(root);
  for (const fold of root.querySelectorAll("[data-opens-when-filled]")) {
    fold.open = fold.querySelector(".field-error") || [...fold.querySelectorAll("input, textarea")].some(hasAnswer);
  }
  root.querySelectorAll("[data-needs-script]").forEach((part) => (part.hidden = false));
  root.querySelectorAll("form[data-autosave]").forEach(autosave);
  root.querySelector("[data-focus]")?.focus();
}

// Left in the address, "#main" would be sent with the page's form, and take the focus from the answer's message.
document.querySelector(".skip")?.addEventListener("click", (event) => {
  event.preventDefault();
  document.getElementById("main").focus();
});

// On a phone, most of the staff menu waits behind one button.
document.querySelector(".menu-button")?.addEventListener("click", ({ currentTarget: button }) => {
  button.ariaExpanded = String(button.ariaExpanded !== "true");
});

// A link in the error summary leads to the answer itself, with its question in view.
document.addEventListener("click", (event) => {
  const link = event.target.closest(".error-summary a");
  const field = link && document.getElementById(link.hash.slice(1))?.closest(".field");
  if (!field) return;
  event.preventDefault();
  field.scrollIntoView();
  (field.querySelector("[type=file], :checked:not(option)") ?? field.querySelector("input, select, textarea")).focus();
});

document.addEventListener("change", () => showWhatApplies(document));
window.addEventListener("pageshow", () => showWhatApplies(document));
// A screen reader announces only changes to a live region, so a message that came with the page takes the focus.
const message = document.querySelector("main .notice[role]");
if (message && !location.hash) Object.assign(message, { tabIndex: -1 }).focus();
enhance(document);

// Only a browser that has used the field log has anything of it to show or to erase.
(window.indexedDB?.databases?.() ?? Promise.resolve([{ name: "inspections" }]))
  .then((found) => found.some(({ name }) => name === "inspections") && import("../construction/device.js"))
  .catch(() => {});
