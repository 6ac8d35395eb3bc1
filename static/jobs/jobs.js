// Follows a job without reloading its page, and fetches its file for someone who has been waiting.
const job = document.getElementById("job");
const underWay = () => ["waiting", "running"].includes(job.dataset.state);

async function look() {
  const response = await fetch(location.pathname).catch(() => null);
  if (!response || response.status >= 500) return; // Stormdesk may be restarting.
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("job");
  if (!fresh) {
    job.dataset.state = "gone"; // Signed out, or no longer allowed. The page itself says which.
    location.reload();
    return;
  }
  job.dataset.state = fresh.dataset.state;
  if (underWay()) {
    // Only what changed, so that the focus stays put and a screen reader hears nothing twice.
    job.querySelector("progress").replaceWith(fresh.querySelector("progress"));
    const [said, news] = [job, fresh].map((each) => each.querySelector("[role=status]"));
    if (said.textContent !== news.textContent) said.textContent = news.textContent;
  } else {
    job.replaceChildren(...fresh.children);
    job.querySelector("[data-fetch]")?.click();
  }
}

while (underWay()) {
  await new Promise((resolve) => setTimeout(resolve, 1000));
  await look().catch(() => {});
}
