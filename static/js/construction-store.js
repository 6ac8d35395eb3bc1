// Keeps an inspection and its photos on the phone until the office has them.
// An entry is {id, user, url, upload, site, fields, waiting}. Its photos are [{file, document}], stored apart
// because they are large and change seldom. The server logs the same entry once, however often it arrives.
import { withToken } from "./send.js";

export const RETRY_MS = 15000;
const PATIENCE_MS = 120000;

const opened = new Promise((resolve, reject) => {
  const request = indexedDB.open("inspections", 1);
  request.onupgradeneeded = () => ["entries", "photos"].forEach((name) => request.result.createObjectStore(name));
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function inStore(name, mode, work) {
  const transaction = (await opened).transaction(name, mode);
  const request = work(transaction.objectStore(name));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

// A full or private browser keeps nothing. The entry can still be sent from the open page.
const read = (name, work) => inStore(name, "readonly", work).catch(() => undefined);
const write = (name, work) => inStore(name, "readwrite", work).then(() => true, () => false);

export const entriesOf = async (user) => ((await read("entries", (store) => store.getAll())) ?? []).filter((entry) => entry.user === user);
export const photosOf = async (entry) => (await read("photos", (store) => store.get(entry.id))) ?? [];
export const keep = (entry) => write("entries", (store) => store.put(entry, entry.id));
export const keepPhotos = (entry, photos) => write("photos", (store) => store.put(photos, entry.id));
export const forget = (entry) => Promise.all(["entries", "photos"].map((name) => write(name, (store) => store.delete(entry.id))));

async function post(url, body) {
  let response;
  try {
    const signal = AbortSignal.timeout?.(PATIENCE_MS);
    response = await fetch(url, { method: "POST", body, signal, headers: { "X-Requested-With": "fetch" } });
    return { status: response.status, ...(await response.json()) };
  } catch {
    const refused = response && response.status >= 400;
    return { status: response?.status, error: refused ? `The office's server turned it away (${response.status}).` : "There is no signal." };
  }
}

// Resolves to {saved: address}, {problems} that the inspector must mend, or {error} worth another try.
// Photos go one at a time, so that a weak signal never has to carry the same one twice.
export async function deliver(entry, photos, progress = () => {}) {
  const page = { elements: { csrfmiddlewaretoken: document.querySelector("[name=csrfmiddlewaretoken]") } };
  for (const [index, photo] of photos.entries()) {
    if (photo.document) continue;
    progress(`Sending photo ${index + 1} of ${photos.length}…`);
    const body = withToken(new FormData(), page);
    body.append("file", photo.file);
    const answer = await post(entry.upload, body);
    if ([409, 413].includes(answer.status)) return refused(entry, [{ id: "id_photos", label: photo.file.name, text: answer.error }]);
    if (!answer.id) return answer;
    photo.document = answer.id;
    await keepPhotos(entry, photos);
  }
  progress("Sending…");
  const fields = [...entry.fields, ...photos.map((photo) => ["photos", photo.document])];
  const answer = await post(entry.url, withToken(new URLSearchParams(fields), page));
  if (answer.saved) await forget(entry);
  return answer.problems ? refused(entry, answer.problems) : answer;
}

async function refused(entry, problems) {
  await keep(Object.assign(entry, { waiting: false, problems }));
  return { problems };
}
