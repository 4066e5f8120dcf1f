// Keeps a page's [data-waiting] part up to date while a job runs, and loads the page again once it has ended.
// Reloading all along, as the page does without this script, would send a screen reader back to the top each time.

const POLL_MILLISECONDS = 2000;

setInterval(async () => {
  const html = await fetch(location.href).then((reply) => reply.ok && reply.text()).catch(() => null);
  if (!html) return;
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("[data-waiting]");
  if (fresh) document.querySelector("[data-waiting]").replaceWith(fresh);
  else location.reload();
}, POLL_MILLISECONDS);
