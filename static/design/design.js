// Checks a design summary as it is typed, keeps a spare row in each table, and takes cells pasted from a spreadsheet.
import { send, withToken } from "../shared/send.js";

const PAUSE_MS = 400;
const RETRY_MS = 10000;
const KEEPALIVE_BYTES = 60000;

const form = document.querySelector("form[data-design]");
const status = form.querySelector("[data-save-status]");
const rowsOf = (section) => [...section.querySelectorAll(".cells")];
const cellsOf = (row) => [...row.querySelectorAll("input, select")];
let timer = null;
let saving = null;

function show({ answers, errors }) {
  for (const [name, html] of Object.entries(answers)) form.querySelector(`[data-answers="${name}"]`).innerHTML = html;
  for (const cell of form.querySelectorAll(".cell :is(input, select)")) {
    document.getElementById(`${cell.name}-error`).textContent = errors[cell.name] ?? "";
    cell.ariaInvalid = cell.name in errors ? "true" : null;
  }
  const missed = [...form.querySelectorAll(".checks .missed")].map((row) => row.dataset.name);
  const named = `${missed[0]}${missed.length > 1 ? `, and ${missed.length - 1} more` : ""}`;
  const unread = Object.keys(errors).length;
  status.textContent = `Saved.${missed.length ? ` Not met: ${named}.` : ""}${unread ? " Some cells could not be read." : ""}`;
}

function save(leaving = false) {
  clearTimeout(timer);
  timer = null;
  const body = withToken(new URLSearchParams(new FormData(form)), form);
  const keepalive = leaving && body.toString().length < KEEPALIVE_BYTES;
  // One at a time, so that an older save never lands on top of a newer one.
  const turn = saving && !leaving ? saving : Promise.resolve();
  const mine = turn.then(() => send(location.pathname, body, { keepalive })).then((answer) => {
    if (answer.error) {
      status.textContent = `Not saved. ${answer.error}`;
      timer ??= setTimeout(save, RETRY_MS);
    } else {
      show(answer);
    }
    if (saving === mine) saving = null;
  });
  saving = mine;
}

function addRow(section) {
  const rows = rowsOf(section);
  if (rows.length >= Number(section.dataset.most)) return null;
  const row = rows.at(-1).cloneNode(true);
  for (const part of row.querySelectorAll("*")) {
    for (const name of ["name", "id", "for", "aria-describedby"].filter((each) => part.hasAttribute(each))) {
      part.setAttribute(name, part.getAttribute(name).replace(/-\d+-/, `-${rows.length}-`));
    }
  }
  row.ariaLabel = row.ariaLabel.replace(/\d+$/, rows.length + 1);
  row.querySelectorAll(".error-message").forEach((message) => (message.textContent = ""));
  cellsOf(row).forEach((cell) => Object.assign(cell, { value: "", ariaInvalid: null }));
  rows.at(-1).after(row);
  return row;
}

function changed({ target }) {
  if (target.matches("textarea")) return;
  const section = target.closest("[data-table]");
  if (cellsOf(rowsOf(section).at(-1)).some((cell) => cell.value)) addRow(section);
  status.textContent = "";
  clearTimeout(timer);
  timer = setTimeout(save, PAUSE_MS);
}

function fill(cell, text) {
  // The server reads a choice in its own words, or says that it cannot.
  if (cell.matches("select") && ![...cell.options].some((option) => option.value === text)) cell.add(new Option(text));
  cell.value = text;
}

function paste(event) {
  const text = event.clipboardData.getData("text").replace(/[\r\n]+$/, "");
  const row = event.target.closest(".cells");
  if (!row || !/[\t\n]/.test(text)) return;
  event.preventDefault();
  const section = row.closest("[data-table]");
  const grid = text.split(/\r?\n/).map((line) => line.split("\t"));
  const [top, left] = [rowsOf(section).indexOf(row), cellsOf(row).indexOf(event.target)];
  const box = section.querySelector("textarea");
  if (box && left === 0 && grid[0].length > 1) {
    // Whole rows may come with headings, which the server knows.
    box.value = text;
    form.requestSubmit(section.querySelector("button"));
    return;
  }
  const tooWide = grid.some((line) => left + line.length > cellsOf(row).length);
  if (tooWide || top + grid.length > Math.max(Number(section.dataset.most), 1)) {
    status.textContent = "Nothing was pasted: there are more cells than fit from here.";
    return;
  }
  grid.forEach((line, down) => {
    const cells = cellsOf(rowsOf(section)[top + down] ?? addRow(section));
    line.forEach((value, across) => fill(cells[left + across], value.trim()));
  });
  changed(event);
}

form.querySelector("[data-without-script]").hidden = true;
form.addEventListener("input", changed);
form.addEventListener("paste", paste);
form.addEventListener("submit", (event) => {
  clearTimeout(timer);
  timer = null;
  if (!saving) return;
  event.preventDefault();
  saving.then(() => form.requestSubmit(event.submitter));
});
document.addEventListener("visibilitychange", () => {
  if (document.hidden && timer) save(true);
});
