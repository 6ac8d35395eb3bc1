// The photos picked for an inspection, each with a thumbnail that needs no signal.
import { element } from "../shared/element.js";
import { newKey } from "./store.js";

const THUMBNAIL = 264;

async function thumbnail(file) {
  const bitmap = await createImageBitmap(file, { resizeWidth: THUMBNAIL });
  const canvas = element("canvas", { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  return canvas;
}

// Changes `photos` in place, and calls `changed` each time. Gives `redraw`, for when others have changed it,
// and `added`, which resolves once every picked file has been read.
export function pickPhotos(input, list, photos, changed) {
  function show(photo) {
    const line = list.appendChild(element("li", { textContent: photo.file.name }));
    const remove = element("button", { type: "button", className: "btn btn-link", textContent: "Remove", ariaLabel: `Remove ${photo.file.name}` });
    remove.onclick = () => {
      photos.splice(photos.indexOf(photo), 1);
      line.remove();
      input.focus();
      changed();
    };
    line.append(remove);
    // Only some browsers can draw HEIC. The name is enough, and the server makes its own thumbnail.
    thumbnail(photo.file).then((canvas) => line.prepend(canvas), () => {});
  }

  function refusal(file) {
    const { most, limitMb } = input.dataset;
    if (file.size > limitMb * 1024 * 1024) return `${file.name} is larger than the limit of ${limitMb} MB for a photo.`;
    return photos.length >= most && `${file.name} was left out: an inspection holds ${most} photos.`;
  }

  async function add() {
    list.parentElement.querySelectorAll("p.error-message").forEach((line) => line.remove());
    const picked = [...input.files];
    for (const file of picked) {
      const refused = refusal(file);
      // A copy, because a phone may delete the camera's own file before there is a signal.
      const content = !refused && (await file.arrayBuffer().catch(() => {}));
      if (!content) {
        const textContent = refused || `${file.name} was left out: this device could not read it. Pick it again.`;
        input.before(element("p", { className: "error-message", role: "alert", textContent }));
        continue;
      }
      const photo = { key: newKey(), file: new File([content], file.name, { type: file.type }) };
      photos.push(photo);
      show(photo);
    }
    input.value = "";
    if (picked.length) await changed();
  }

  function redraw() {
    list.replaceChildren();
    photos.forEach(show);
  }

  redraw();
  let adding = add();
  input.addEventListener("change", () => (adding = adding.then(add, add)));
  return { redraw, added: () => adding };
}
