// The page works without this script. It adds live progress, keys and copying.

import { revealCopyButtons } from "./copying.js";
import { currentResult, move, onKeys, outline, select } from "./keys.js";

const POLL_MILLISECONDS = 500;
const WAIT = { Prefer: "wait" };
const PATIENCE = 10; // failed requests in a row

let marks = 0; // an answer that was asked for before a label was saved would show it as unlabelled
document.addEventListener("label-saved", () => marks++);

// The element in `fresh` that stands for one of the answer as it is shown now.
function twin(element, fresh) {
  const result = element.closest(".result");
  const within = result ? fresh.querySelector(`.result[data-key="${result.dataset.key}"]`) : fresh;
  if (element === result) return within;
  const alike = [...(within?.querySelectorAll(element.localName) ?? [])].filter(
    (other) => other.className === element.className && other.getAttribute("href") === element.getAttribute("href"),
  );
  return alike.find((other) => other.textContent === element.textContent) ?? alike[0];
}

// What the reader has opened, chosen or focused stays so when the results around it change.
function replaceAnswer(current, fresh) {
  for (const details of current.querySelectorAll("details[open]")) twin(details, fresh)?.setAttribute("open", "");
  const [focused, chosen] = [":focus", ".result.current"].map((selector) => {
    const element = current.querySelector(selector);
    return element && twin(element, fresh);
  });
  current.replaceWith(fresh);
  revealCopyButtons();
  outline(chosen);
  focused?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("answer-replaced"));
}

const load = (address, headers) => fetch(address, { headers }).then((reply) => reply.ok && reply.text()).catch(() => null);
const parsed = (html) => new DOMParser().parseFromString(html, "text/html").getElementById("answer");
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Subjects and kinds are worked out after the answer, so that it need not wait for them.
async function addFilters(address) {
  const html = address && (await load(address, WAIT));
  const filters = html && parsed(html).querySelector(".facets");
  if (!filters) return;
  document.querySelector("#answer .facets")?.remove();
  document.getElementById("answer").prepend(filters);
}

async function followProgress() {
  let current, shown, due;
  let failures = 0;
  while ((current = document.getElementById("answer")).dataset.poll && failures < PATIENCE) {
    await due;
    due = pause(POLL_MILLISECONDS * (1 + failures));
    // Ranking takes time from reading, so once there are results the server sets a slower pace.
    const marksBefore = marks;
    const html = await load(current.dataset.poll, current.querySelector(".result") ? WAIT : {});
    failures = html ? 0 : failures + 1;
    const isBusy = current.querySelector("textarea:focus, :active, [data-outcome], [aria-busy]");
    if (html && html !== shown && !isBusy && marks === marksBefore) {
      replaceAnswer(current, parsed(html));
      shown = html;
    }
  }
  const count = document.getElementById("count");
  if (failures) count.textContent = "The server stopped answering. Reload the page to go on.";
  document.getElementById("announcer").textContent = count.textContent;
  await addFilters(current.dataset.filters);
}

const press = (selector) => (currentResult() ?? document).querySelector(selector)?.click();

onKeys({ j: () => move(1), k: () => move(-1) }, { repeat: true });
onKeys({ c: () => press("button.copy"), o: () => press(".source a") });
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches(".result > .formula")) press("a.open");
});
document.addEventListener("focusin", (event) => {
  if (event.target.closest(".result")) select(event.target.closest(".result"));
});
document.getElementById("keys")?.removeAttribute("hidden");
if (document.getElementById("answer")) followProgress();
