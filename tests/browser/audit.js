// Runs in the page, after axe has been loaded. Returns what is wrong, in words.
async (within) => {
  const BEYOND_WCAG = ["heading-order", "label-content-name-mismatch", "landmark-unique", "page-has-heading-one", "tabindex"];
  const [WIDEST_PHONE, SMALLEST_TEXT] = [575, 14];
  const problems = [];
  const tagOf = (element) => element.outerHTML.slice(0, 160);

  const summary = document.querySelector(".error-summary");
  if (summary) {
    if (!document.title.startsWith("Error: ")) problems.push("The title does not say that there is an error.");
    for (const link of summary.querySelectorAll("a")) {
      if (!document.getElementById(link.hash.slice(1))) problems.push(`This error leads nowhere: ${tagOf(link)}`);
    }
  } else if (document.querySelector(".field-error")) problems.push("A field has an error, and no summary.");
  if (/^(Error:)?\s*–/.test(document.title)) problems.push("The page has no title of its own.");

  const tooWide = document.documentElement.scrollWidth - document.documentElement.clientWidth;
  if (tooWide > 0) problems.push(`The page is ${tooWide} px wider than the screen.`);

  const words = document.createTreeWalker(document.querySelector(within), NodeFilter.SHOW_TEXT);
  while (innerWidth <= WIDEST_PHONE && words.nextNode()) {
    const holder = words.currentNode.parentElement;
    if (!words.currentNode.data.trim() || holder.closest(".visually-hidden") || !holder.checkVisibility()) continue;
    const size = parseFloat(getComputedStyle(holder).fontSize) * (holder.getScreenCTM?.().a ?? 1);
    if (size < SMALLEST_TEXT - 0.05) problems.push(`Text of ${size.toFixed(1)} px on a phone: ${tagOf(holder)}`);
  }

  const { violations } = await axe.run(within === "html" ? document : within, {
    runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
    rules: Object.fromEntries(BEYOND_WCAG.map((rule) => [rule, { enabled: true }])),
    resultTypes: ["violations"],
    iframes: false,
    preload: false,
    selectors: false,
  });
  return [...problems, ...violations.flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.html.slice(0, 200)}`))];
}
