// The background that the map page and the pin picker share.
import { element } from "../shared/element.js";

const base = JSON.parse(document.getElementById("base-map").textContent);

export const center = base.center;

export function pinIcon(kind, tone) {
  // A BMP stands beside its point, so that one at its site's pin does not hide the site.
  const iconAnchor = kind === "bmp" ? [-4, 28] : [12, 12];
  const popupAnchor = [12 - iconAnchor[0], -iconAnchor[1]];
  return L.divIcon({ className: `pin pin-${kind} pin-${tone}`, iconSize: [24, 24], iconAnchor, popupAnchor });
}

export function openMap() {
  const map = L.map("map", { maxZoom: 19 });
  map.attributionControl.setPrefix(false);
  L.control.scale({ metric: false }).addTo(map);
  if (base.tile_url) {
    // Leaflet takes the credit as HTML, and the office's words must stay text.
    const link = { href: base.attribution_url, target: "_blank", rel: "noopener" };
    const textContent = base.attribution;
    const credit = base.attribution_url ? element("a", { textContent, ...link }) : element("span", { textContent });
    // Providers ask which site is using them. They are told that, but not which page.
    L.tileLayer(base.tile_url, { attribution: credit.outerHTML, maxZoom: 19, referrerPolicy: "strict-origin" }).addTo(map);
  }
  return map;
}
