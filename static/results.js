// The page works without this script. It adds live progress and copying.

const POLL_MILLISECONDS = 500;
const announcer = document.getElementById("announcer");

function revealCopyButtons() {
  for (const button of document.querySelectorAll("button.copy")) button.hidden = false;
}

async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.tex);
    button.textContent = announcer.textContent = "Copied";
  } catch {
    // Browsers keep the clipboard from a site without HTTPS, so select the TeX for Ctrl-C.
    const details = button.closest(".result").querySelector("details.tex");
    details.open = true;
    getSelection().selectAllChildren(details.querySelector("pre"));
    button.textContent = announcer.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy TeX"), 1500);
}

// What the reader has opened or focused stays so when the results around it change.
function replaceAnswer(current, fresh) {
  const twin = (element, selector) =>
    fresh.querySelector(`.result[data-key="${element.closest(".result").dataset.key}"] ${selector}`);
  for (const details of current.querySelectorAll(".result details[open]")) {
    twin(details, `details.${details.classList[0]}`)?.setAttribute("open", "");
  }
  const focused = current.querySelector(".result :focus") && twin(document.activeElement, ".formula");
  current.replaceWith(fresh);
  focused?.focus({ preventScroll: true });
  revealCopyButtons();
}

async function followProgress() {
  let current, shown;
  while ((current = document.getElementById("answer")).dataset.poll) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    const reply = await fetch(current.dataset.poll).catch(() => null);
    if (!reply?.ok) {
      document.getElementById("count").textContent = "The server stopped answering. Reload the page to go on.";
      break;
    }
    const html = await reply.text();
    const isTyping = current.querySelector("textarea:focus");
    if (html !== shown && !isTyping) {
      replaceAnswer(current, new DOMParser().parseFromString(html, "text/html").getElementById("answer"));
      shown = html;
    }
  }
  announcer.textContent = document.getElementById("count").textContent;
}

document.addEventListener("click", (event) => {
  if (event.target.matches("button.copy")) copy(event.target);
});
revealCopyButtons();
if (document.getElementById("answer")) followProgress();
