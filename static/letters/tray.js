// The PDF opens in another tab. Whoever comes back from it should find the printed letters ready to be recorded.
document.querySelector("form[data-prints]")?.addEventListener("submit", () => {
  window.addEventListener("focus", () => window.location.assign(window.location.pathname + window.location.search), {
    once: true,
  });
});
