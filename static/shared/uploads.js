// Sends each file as soon as it is picked, with a progress bar. Without scripts, files go with the form.
import { element } from "./element.js";
import { withToken } from "./send.js";

const running = new Set();

function upload(box, form, file) {
  const line = element("li", { textContent: `Uploading ${file.name}` });
  box.querySelector("ul").append(line);
  const fail = (message) => {
    line.replaceWith(element("li", { className: "error-message", textContent: message }));
    return false;
  };
  const limit = Number(box.dataset.limitMb);
  if (file.size > limit * 1024 * 1024) {
    return Promise.resolve(fail(`${file.name} is larger than the limit of ${limit} MB. Split it into smaller files.`));
  }
  const bar = line.appendChild(element("progress", { max: 1, value: 0, ariaLabel: `Uploading ${file.name}` }));
  const body = withToken(new FormData(), form);
  body.append("field", box.dataset.attachments);
  body.append("file", file);
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", box.dataset.url);
    request.setRequestHeader("X-Requested-With", "fetch");
    request.responseType = "json";
    request.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
    request.onloadend = () => {
      if (request.status !== 200) {
        resolve(fail(request.response?.error ?? `${file.name} did not arrive. Check your connection and attach it again.`));
        return;
      }
      line.outerHTML = request.response.html;
      form.dispatchEvent(new Event("change"));
      resolve(true);
    };
    request.send(body);
  });
}

document.addEventListener("change", ({ target }) => {
  const box = target.type === "file" && target.closest("[data-attachments]");
  if (!box) return;
  box.querySelectorAll("li.error-message").forEach((line) => line.remove());
  for (const file of [...target.files]) {
    const done = upload(box, target.form, file).finally(() => running.delete(done));
    running.add(done);
  }
  target.value = "";
});

// A form sent during an upload waits for it, and stays put if it fails.
document.addEventListener("submit", async (event) => {
  if (!running.size) return;
  event.preventDefault();
  const { target: form, submitter } = event;
  const status = form.querySelector("[data-save-status]");
  if (status) status.textContent = "Waiting for the upload to finish…";
  const results = await Promise.all(running);
  if (status) status.textContent = "";
  if (results.every(Boolean)) setTimeout(() => form.requestSubmit(submitter));
});

window.addEventListener("beforeunload", (event) => {
  if (running.size) event.preventDefault();
});
