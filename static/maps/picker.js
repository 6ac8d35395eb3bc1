// Runs in a frame inside a form, and fills in that form's box of coordinates.
import { center, openMap, pinIcon } from "./base.js";

const frame = window.frameElement;
const box = frame?.closest("form").elements[frame.dataset.field] ?? document.createElement("input");
const status = document.querySelector("[role=status]");
const map = openMap();
const marker = L.marker([0, 0], { icon: pinIcon("site", "busy"), draggable: true, keyboard: false });

// Only plain decimals are shown as they are typed. The server reads the other ways of writing them.
function read(text) {
  const found = /^\s*(\d{1,2}(?:\.\d+)?)[\s,]+(-\d{1,3}(?:\.\d+)?)\s*$/.exec(text ?? "");
  return found && [Number(found[1]), Number(found[2])];
}

function showTyped() {
  const typed = read(box.value);
  if (!typed) return marker.remove();
  marker.setLatLng(typed).addTo(map);
  if (!map.getBounds().contains(typed)) map.panTo(typed);
}

function pick(point) {
  const { lat, lng } = point.wrap();
  box.value = `${lat.toFixed(6)}, ${lng.toFixed(6)}`;
  box.dispatchEvent(new Event("change", { bubbles: true }));
  status.textContent = "Pin placed.";
}

function start() {
  const known = read(box.value) ?? read(frame?.dataset.near);
  map.setView(known ?? center ?? [0, 0], known ? 17 : center ? 14 : 1);
  showTyped();
  box.addEventListener("change", showTyped);
  map.on("click", (event) => pick(event.latlng));
  marker.on("dragend", () => pick(marker.getLatLng()));
  document.getElementById("middle").addEventListener("click", () => pick(map.getCenter()));

  const here = document.getElementById("here");
  here.hidden = !window.isSecureContext; // Browsers tell a location to no other page.
  here.addEventListener("click", () => map.locate({ setView: true, maxZoom: 17, enableHighAccuracy: true }));
  map.on("locationfound", (event) => pick(event.latlng));
  map.on("locationerror", () => (status.textContent = "Your location is not available. Tap the spot instead."));
}

// The frame may load while it is folded away. No tile is asked for until it has been seen.
const watcher = new IntersectionObserver((entries) => {
  if (!entries.some((entry) => entry.isIntersecting && entry.intersectionRect.width)) return;
  watcher.disconnect();
  map.invalidateSize();
  start();
});
watcher.observe(document.getElementById("map"));
