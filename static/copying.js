// Buttons that copy their `data-copy`. Without this script they stay hidden, and the text is there to select.

const SHOWN_MILLISECONDS = 1500;

export function revealCopyButtons() {
  for (const button of document.querySelectorAll("button.copy")) button.hidden = false;
}

// Browsers keep navigator.clipboard from a site without HTTPS.
function copyByCommand(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}

async function copy(button) {
  const text = button.dataset.copy;
  const isCopied = (await navigator.clipboard?.writeText(text).then(() => true, () => false)) || copyByCommand(text);
  const announcer = document.getElementById("announcer");
  button.dataset.outcome = announcer.textContent = isCopied ? document.body.dataset.copied : document.body.dataset.notCopied;
  setTimeout(() => {
    delete button.dataset.outcome;
    announcer.textContent = "";
  }, SHOWN_MILLISECONDS);
}

document.addEventListener("click", (event) => {
  if (event.target.matches("button.copy")) copy(event.target);
});
revealCopyButtons();
