// The Field log page: its offer to be installed, and its notice when it stands in for a page that would not open.
import "./waiting.js";

const standIn = document.querySelector("[data-stand-in]");
const install = document.querySelector("[data-install]");

if (location.pathname !== standIn.dataset.standIn) {
  const wanted = new URL(location.href);
  wanted.searchParams.set("wait", "");
  standIn.querySelector("a").href = wanted;
  standIn.hidden = false;
  const site = [...document.querySelectorAll("[data-case]")].find((each) => wanted.pathname.includes(`/${each.dataset.case}/`));
  site?.parentElement.prepend(site);
}

document.querySelector("[data-needs-https]").hidden = Boolean(navigator.serviceWorker);
install.hidden = !navigator.serviceWorker || matchMedia("(display-mode: standalone)").matches;
window.addEventListener("appinstalled", () => (install.hidden = true));
window.addEventListener("beforeinstallprompt", (offer) => {
  offer.preventDefault();
  Object.assign(install.querySelector("button"), { hidden: false, onclick: () => offer.prompt() });
});
