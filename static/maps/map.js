// Sites and BMPs by status.
import { element } from "../shared/element.js";
import { openMap, pinIcon } from "./base.js";

const MOST_PRESSING_LAST = ["plain", "good", "busy", "wait", "bad"];
const pins = JSON.parse(document.getElementById("pins").textContent);
const urgency = (pin) => MOST_PRESSING_LAST.indexOf(pin.tone);

function describe(pin) {
  const text = element("p");
  const where = element("span", { className: "quiet", textContent: [pin.number, pin.place].filter(Boolean).join(" · ") });
  const status = element("span", { textContent: pin.status_label, className: `tag tag-${pin.tone}` });
  text.append(element("a", { textContent: pin.name, href: pin.path }), element("br"), where, element("br"), status);
  return text;
}

document.querySelector(".map-with-legend").hidden = false; // Leaflet measures the map as it opens.
const map = openMap();
map.fitBounds(pins.map((pin) => pin.at), { padding: [36, 36], maxZoom: 16 });

// Records at one point share a marker, which shows the most pressing of them.
const spots = new Map();
for (const pin of pins.sort((one, other) => urgency(other) - urgency(one))) {
  const spot = `${pin.kind} ${pin.at}`;
  spots.set(spot, [...(spots.get(spot) ?? []), pin]);
}
for (const together of spots.values()) {
  const [first] = together;
  const title = together.map((pin) => `${pin.name}: ${pin.status_label}`).join("; ");
  const popup = element("div");
  popup.append(...together.map(describe));
  const marker = L.marker(first.at, { icon: pinIcon(first.kind, first.tone), title, zIndexOffset: 100 * urgency(first) });
  marker.bindPopup(popup, { maxHeight: 240, maxWidth: 220 }).addTo(map);
  marker.getElement().setAttribute("aria-label", title);
}
