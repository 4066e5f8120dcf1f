// The page works without this script. It adds live progress, keys and copying.

import { revealCopyButtons } from "./copying.js";
import { currentResult, move, onKeys, outline, select } from "./keys.js";

const POLL_MILLISECONDS = 500;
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

const RANKED = "#answer > .results > .result";
const inUse = () => document.querySelector(`${RANKED}:hover`) ?? document.querySelector(`${RANKED}:focus-within`);
const isReading = () => Boolean(inUse() ?? document.querySelector("#answer > .results:hover"));
let isHeld = false;

// The result under the pointer or the focus stays where it is on the screen, whatever `change` does above it.
function keepingPlace(change) {
  const before = inUse();
  const top = before?.getBoundingClientRect().top;
  change();
  const after = before && twin(before, document.getElementById("answer"));
  if (!after) return;
  const shift = () => after.getBoundingClientRect().top - top;
  if (shift() > 0) document.body.style.minHeight = `${scrollY + innerHeight + shift()}px`;
  scrollBy({ top: shift(), behavior: "instant" });
  if (shift() <= -1) after.parentElement.style.paddingTop = `${-shift()}px`;
}

// The results that are shown stay as they are, and new ones follow them.
function holdResults(current, fresh) {
  const list = fresh.querySelector(":scope > .results");
  if (!list) return;
  list.className = current.querySelector(RANKED).parentElement.className;
  const shown = [...current.querySelectorAll(RANKED)].filter((result) => !twin(result, fresh)?.closest(".set-aside"));
  if (shown.some((result, place) => twin(result, fresh) !== list.children[place])) {
    const note = document.getElementById("announcer").dataset.reordered;
    list.before(Object.assign(document.createElement("p"), { className: "aside", textContent: note }));
  }
  for (const result of shown) twin(result, fresh)?.remove();
  list.prepend(...shown.map((result) => result.cloneNode(true)));
}

// What the reader has opened, chosen or focused stays so when the results around it change.
function replaceAnswer(current, fresh) {
  isHeld = isReading();
  if (isHeld) holdResults(current, fresh);
  for (const details of current.querySelectorAll("details[open]")) twin(details, fresh)?.setAttribute("open", "");
  const [focused, chosen] = [":focus", ".result.current"].map((selector) => {
    const element = current.querySelector(selector);
    return element && twin(element, fresh);
  });
  keepingPlace(() => {
    current.replaceWith(fresh);
    revealCopyButtons();
  });
  outline(chosen);
  focused?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("answer-replaced"));
}

const load = (address, headers) => fetch(address, { headers }).then((reply) => reply.ok && reply.text()).catch(() => null);
const parsed = (html) => new DOMParser().parseFromString(html, "text/html").getElementById("answer");
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Subjects and kinds are worked out after the answer, so that it need not wait for them.
async function addFilters(address) {
  const html = address && (await load(address, { Prefer: "filters" }));
  const filters = html && parsed(html).querySelector(".narrowing");
  if (!filters) return;
  keepingPlace(() => {
    // Only the rows are added, so that the fold stays open, and keeps the focus, if the reader is in it.
    document.querySelector("#answer .narrowing")?.remove();
    document.querySelector("#answer .facets").append(filters);
  });
}

// Shows the answer as it stands. Says whether the server gave one.
let shown;
async function update(address, headers) {
  const marksBefore = marks;
  const html = await load(address, headers);
  const current = document.getElementById("answer");
  const isBusy = current.querySelector("textarea:focus, :active, [data-outcome], [aria-busy]");
  if (html && (html !== shown || (isHeld && !isReading())) && !isBusy && marks === marksBefore) {
    replaceAnswer(current, parsed(html));
    shown = html;
  }
  return Boolean(html);
}

async function followProgress() {
  const address = document.getElementById("answer").dataset.poll;
  let current, due;
  let failures = 0;
  while ((current = document.getElementById("answer")).dataset.poll && failures < PATIENCE) {
    await due;
    due = pause(POLL_MILLISECONDS * (1 + failures));
    // Ranking takes time from reading, so once there are results the server sets a slower pace.
    const pace = { Prefer: current.querySelector(".result") ? "wait" : "glance" };
    failures = (await update(address, pace)) ? 0 : failures + 1;
  }
  const count = document.getElementById("count");
  if (failures) count.textContent = document.getElementById("announcer").dataset.unanswered;
  document.getElementById("announcer").textContent = count.textContent;
  await addFilters(current.dataset.filters);
  while (isHeld && failures < PATIENCE) {
    await pause(POLL_MILLISECONDS);
    if (!isReading() && !(await update(address, {}))) failures++;
  }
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
