// The controls are ordinary forms. This script sends them without a reload, and gives them keys.

import { revealCopyButtons } from "./copying.js";
import { currentResult, isChosen, move, moveTo, onKeys, outline, select, shownResults } from "./keys.js";

const announcer = document.getElementById("announcer");
const words = document.getElementById("label-keys").dataset;
const changes = []; // made on this page, each as the form that undoes it: all that `u` goes back through
let pending = Promise.resolve(); // one request at a time, so that quick keys arrive in order
let lastGraded = null; // the end of the list, once a key has graded it

// Results are replaced while documents arrive, so one is known by its term and formula.
const subjectOf = (body) => JSON.stringify([body.get("q"), body.get("key")]);
const subjectIn = (result) => subjectOf(new FormData(result.querySelector("form.grades")));
const resultOf = (body) => [...document.querySelectorAll(".result")].find((each) => subjectIn(each) === subjectOf(body));
const inTurn = (step) => (pending = pending.then(step).catch(reportError));

function show(result, html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const hadFocus = result.querySelector(".labelling :focus");
  for (const part of result.querySelectorAll("[data-follows-label]")) {
    const twin = fresh.querySelector(`[data-follows-label="${part.dataset.followsLabel}"]`);
    part.replaceChildren(...twin.childNodes);
  }
  revealCopyButtons();
  if (hadFocus) result.querySelector(".formula").focus({ preventScroll: true });
  announcer.textContent = `${words.saved} ${result.querySelector("[aria-pressed=true]")?.textContent ?? words.noGrade}`;
}

function remember(body, change) {
  const undone = changes.findIndex((each) => each.get("undo") === body.get("undo"));
  if (undone >= 0) changes.splice(undone, 1);
  if (!change) return;
  body.set("undo", change);
  changes.push(body);
}

async function send(body) {
  const [address, headers] = [document.getElementById("label-keys").dataset.address, { "X-Requested-With": "fetch" }];
  resultOf(body)?.setAttribute("aria-busy", "true");
  const reply = await fetch(address, { method: "POST", body, headers }).catch(() => null);
  const [text, result] = [await reply?.text().catch(() => ""), resultOf(body)];
  result?.removeAttribute("aria-busy");
  if (reply?.ok && !reply.redirected) {
    remember(body, reply.headers.get("X-Change"));
    document.dispatchEvent(new Event("label-saved"));
    if (result) show(result, text);
    return;
  }
  if (reply?.status === 400) remember(body, null); // an undo that is refused would be refused for ever
  const cause = reply ? words.refused : words.unanswered;
  const failure = result?.querySelector(".failure") ?? announcer;
  failure.textContent = `${words.notSaved} ${reply?.status === 400 ? text : cause}`;
  result?.closest("details")?.setAttribute("open", "");
  result?.scrollIntoView({ block: "nearest" });
}

function setEnd(result) {
  lastGraded = result && subjectIn(result);
  const notice = document.getElementById("label-end");
  notice.hidden = !result;
  if (!result) return;
  (document.getElementById("answer") ?? result.closest(".results")).after(notice);
  notice.scrollIntoView({ block: "nearest" });
}

function grade(name) {
  const result = currentResult();
  if (!result) return move(0); // show which result the keys act on before one does
  if (subjectIn(result) !== lastGraded) result.querySelector(`.grades .${name}`).click();
  select(result);
  move(1);
  setEnd(currentResult() === result ? result : null);
}

const undo = () =>
  inTurn(() => {
    const body = changes.at(-1);
    if (!body) return (announcer.textContent = words.nothingToUndo);
    setEnd(null);
    resultOf(body)?.closest("details")?.setAttribute("open", "");
    moveTo(resultOf(body));
    return send(body);
  });

function edit() {
  const correction = currentResult()?.querySelector(".correction");
  correction?.setAttribute("open", "");
  correction?.querySelector("textarea").focus();
}

onKeys({ r: () => grade("right"), l: () => grade("related"), w: () => grade("wrong"), u: undo, e: edit });

document.addEventListener("submit", (event) => {
  if (!event.target.closest(".result")) return;
  event.preventDefault();
  const body = new FormData(event.target, event.submitter);
  inTurn(() => send(body));
});

document.addEventListener("keydown", (event) => {
  if (!event.target.matches(".correction textarea")) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
  if (event.key === "Escape") moveTo(event.target.closest(".result"));
});

document.addEventListener("pointerup", () => setEnd(null));
document.addEventListener("focusin", (event) => {
  const result = event.target.closest(".result");
  if (result && subjectIn(result) !== lastGraded) setEnd(null);
});
document.addEventListener("answer-replaced", () => isChosen || outline(shownResults()[0]));

// Back brings the browser's copy of the page, from before its results were labelled.
window.addEventListener("pageshow", (event) => {
  const [{ type, transferSize }] = performance.getEntriesByType("navigation");
  if (event.persisted || (type === "back_forward" && !transferSize)) location.reload();
});

document.getElementById("label-keys").hidden = false;
if (document.querySelector(".result:target")) select(document.querySelector(".result:target"));
else outline(shownResults()[0]);
