// Sends an entry to the office. The server logs the same entry once, however often it arrives.
import { changes, forget, keep } from "./store.js";
import { withToken } from "../shared/send.js";

export const RETRY_MS = 15_000;
// An upload may take any time, so long as it moves. At its end the phone's own buffers may still hold much of it.
const STALLED_MS = 120_000;
const ANSWER_MS = 300_000;
const AFTER_A_REFUSAL_MS = 120_000;

// By entry: {text, stop, answer} while it is being sent.
export const underWay = new Map();
const restsUntil = new Map();
export const isDue = (entry) => !(restsUntil.get(entry.id) > Date.now());

function post(url, body, signal, progress = () => {}) {
  const token = document.querySelector("[name=csrfmiddlewaretoken]");
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    let timer;
    const giveUpAfter = (wait) => {
      clearTimeout(timer);
      timer = setTimeout(() => request.abort(), wait);
    };
    request.open("POST", url);
    request.setRequestHeader("X-Requested-With", "fetch");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => {
      giveUpAfter(loaded < total ? STALLED_MS : ANSWER_MS);
      progress(Math.floor((100 * loaded) / total));
    };
    request.onloadend = () => {
      clearTimeout(timer);
      const { status, response } = request;
      const error = status ? `The office's server did not take it (${status}).` : "There is no signal.";
      resolve({ status, error, ...response });
    };
    signal.onabort = () => request.abort();
    giveUpAfter(STALLED_MS);
    request.send(withToken(body, { elements: { csrfmiddlewaretoken: token } }));
    if (signal.aborted) request.abort();
  });
}

async function refused(entry, problems) {
  await keep(Object.assign(entry, { waiting: false, problems }));
  return { problems };
}

// Photos go one at a time, so that a weak signal never has to carry a finished one again.
async function carry(entry, photos, signal, say) {
  if (!photos) return { error: "Its photos could not be read from this device." };
  if (photos.length < entry.photoCount) {
    const text = "This device had no room to keep all of them. Add the missing ones, or send it as it is.";
    return refused(entry, [{ id: "id_photos", label: "Photos", text }]);
  }
  for (const [index, { key, file }] of photos.entries()) {
    if (entry.uploaded[key]) continue;
    const progress = (percent) => say(`Sending photo ${index + 1} of ${photos.length}: ${percent}%`);
    const body = new FormData();
    body.append("file", file);
    progress(0);
    const answer = await post(entry.upload, body, signal, progress);
    const problem = { id: "id_photos", label: file.name, text: answer.error };
    if ([409, 413].includes(answer.status)) return refused(entry, [problem]);
    if (!answer.id) return answer;
    entry.uploaded[key] = answer.id;
    await keep(entry);
  }
  say("Sending…");
  const fields = [...entry.fields, ...photos.map(({ key }) => ["photos", entry.uploaded[key]])];
  const answer = await post(entry.url, new URLSearchParams([...fields, ["written_by", entry.user]]), signal);
  if (answer.saved) await forget(entry);
  if (answer.lost) {
    for (const { key } of photos) if (answer.lost.includes(String(entry.uploaded[key]))) delete entry.uploaded[key];
    await keep(entry);
  }
  return answer.problems ? refused(entry, answer.problems) : answer;
}

// Resolves to {saved: address}, {problems} that the inspector must mend, or {error} worth another try.
export function deliver(entry, photos) {
  if (underWay.has(entry.id)) return underWay.get(entry.id).answer;
  const stopper = new AbortController();
  const sending = { text: "Sending…", stop: () => (stopper.abort(), sending.answer) };
  const say = (text) => {
    if (text === sending.text) return;
    sending.text = text;
    changes.dispatchEvent(new Event("progress"));
  };
  // A phone stops the upload when its screen goes dark.
  const awake = navigator.wakeLock?.request("screen").catch(() => {});
  underWay.set(entry.id, sending);
  sending.answer = carry(entry, photos, stopper.signal, say).then((answer) => {
    // A server that turns it away would otherwise cost the same photo's data four times a minute.
    restsUntil.set(entry.id, answer.status >= 400 ? Date.now() + AFTER_A_REFUSAL_MS : 0);
    return answer;
  }).finally(() => {
    underWay.delete(entry.id);
    awake?.then((lock) => lock?.release());
  });
  return sending.answer;
}
