// Keeps a page's [data-waiting] part up to date, and loads the page again once the server sends no such part.
// Reloading all along, as the page does without this script, would send a screen reader back to the top each time.

const POLL_MILLISECONDS = 2000;

// A form's token differs in every reply.
const gist = (part) => part.outerHTML.replace(/<input [^>]*name="csrfmiddlewaretoken"[^>]*>/g, "");
let shown = gist(document.querySelector("[data-waiting]") ?? document.head);

function show(fresh) {
  const old = document.querySelector("[data-waiting]");
  const opened = [...old.querySelectorAll("details[id][open]")].map((details) => details.id);
  const focused = old.contains(document.activeElement) && document.activeElement.id;
  shown = gist(fresh);
  old.replaceWith(fresh);
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

async function poll() {
  const html = !document.hidden && (await fetch(location.href).then((reply) => reply.ok && reply.text()).catch(() => null));
  if (html) {
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("[data-waiting]");
    if (!fresh) return location.reload();
    if (gist(fresh) !== shown) show(fresh);
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

setTimeout(poll, POLL_MILLISECONDS);
