// Keeps inspections and their photos on the phone until the office has them.
// An entry is {id, user, url, upload, site, fields, waiting, problems, begunOn, photoCount, uploaded}; one that the
// first release kept lacks the last three. Its photos are [{key, file}], stored apart because they are large and
// change seldom. `uploaded` has the office's number for each photo that has arrived, by key.
export const changes = new EventTarget();
export const newKey = () => `${Date.now()}-${Math.random().toString(36).slice(2)}`;

let opened;

const open = () => new Promise((resolve, reject) => {
  const request = indexedDB.open("inspections", 1);
  request.onupgradeneeded = () => ["entries", "photos"].forEach((name) => request.result.createObjectStore(name));
  request.onerror = () => reject(request.error);
  request.onsuccess = () => {
    request.result.onversionchange = () => request.result.close();
    resolve(request.result);
  };
});

async function attempt(name, mode, work) {
  const transaction = (await (opened ??= open())).transaction(name, mode);
  const request = work(transaction.objectStore(name));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

// A phone closes the database of a page that is out of sight, as it is while the camera is in use.
const inStore = (...task) => attempt(...task).catch(() => {
  opened = undefined;
  return attempt(...task);
});

// A full or private browser keeps nothing. The entry can still be sent from the open page.
async function write(name, work) {
  const kept = await inStore(name, "readwrite", work).then(() => true, () => false);
  changes.dispatchEvent(new Event("change"));
  return kept;
}

export async function entriesOf(user) {
  const entries = await inStore("entries", "readonly", (store) => store.getAll()).catch(() => []);
  return entries.filter((entry) => entry.user === user);
}

// Resolves to nothing if they cannot be read now, which is not the same as having none.
export async function photosOf(entry) {
  const read = inStore("photos", "readonly", (store) => store.get(entry.id));
  const photos = await read.then((found) => found ?? [], () => undefined);
  entry.uploaded ??= Object.fromEntries((photos ?? []).map((photo, index) => [photo.key ?? index, photo.document]));
  return photos?.map(({ key, file }, index) => ({ key: key ?? index, file }));
}

export const keep = (entry) => write("entries", (store) => store.put(entry, entry.id));
export const keepPhotos = (entry, photos) => write("photos", (store) => store.put(photos, entry.id));

export async function forget(entry) {
  for (const name of ["entries", "photos"]) await write(name, (store) => store.delete(entry.id));
}
