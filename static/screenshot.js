// Sends a picture that is pasted into the search box, or chosen beside it. Without this script the button is a link.

const form = document.getElementById("screenshot");
const chooser = form.elements.picture;
const button = document.querySelector(".box .screenshot");
const label = button.textContent;

function send() {
  button.textContent = button.dataset.waiting;
  form.submit();
}

button.addEventListener("click", (event) => {
  event.preventDefault();
  chooser.click();
});
chooser.addEventListener("change", () => chooser.files.length && send());

document.querySelector(".box input[name=q]").addEventListener("paste", (event) => {
  const picture = [...event.clipboardData.files].find((file) => file.type.startsWith("image/"));
  // An office program copies words together with a picture of them.
  if (!picture || (event.clipboardData.types.includes("text/html") && event.clipboardData.getData("text/plain"))) return;
  event.preventDefault();
  const chosen = new DataTransfer();
  chosen.items.add(picture);
  chooser.files = chosen.files;
  send();
});

// The Back button shows the page as it was left.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  button.textContent = label;
  form.reset();
});
