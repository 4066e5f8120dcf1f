// The controls are ordinary forms. This script sends them without a reload, and gives them keys.

import { revealCopyButtons } from "./copying.js";
import { currentResult, move, moveTo, onKeys, select, shownResults } from "./keys.js";

const announcer = document.getElementById("announcer");
const changed = []; // the results that `u` goes back through
let pending = Promise.resolve(); // one request at a time, so that quick keys arrive in order

function show(result, html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const hadFocus = result.querySelector(".labelling :focus");
  for (const part of result.querySelectorAll("[data-follows-label]")) {
    const twin = fresh.querySelector(`[data-follows-label="${part.dataset.followsLabel}"]`);
    part.replaceChildren(...twin.childNodes);
  }
  revealCopyButtons();
  if (hadFocus) result.querySelector(".formula").focus({ preventScroll: true });
  announcer.textContent = `Saved: ${result.querySelector("[aria-pressed=true]")?.textContent ?? "no grade"}`;
}

async function send(result, form, body) {
  const headers = { "X-Requested-With": "fetch" };
  const reply = await fetch(form.action, { method: "POST", body, headers }).catch(() => null);
  if (reply?.ok && !reply.redirected) {
    show(result, await reply.text());
    if (!body.has("undo")) changed.push(result);
    else if (changed.includes(result)) changed.splice(changed.lastIndexOf(result), 1);
    return;
  }
  const cause = reply ? "Reload the page, and sign in again if asked." : "The server did not answer.";
  result.querySelector(".failure").textContent = `Not saved. ${reply?.status === 400 ? await reply.text() : cause}`;
  result.scrollIntoView({ block: "nearest" });
}

function grade(name) {
  const result = currentResult();
  if (!result) return move(0); // show which result the keys act on before one does
  result.querySelector(`.grades .${name}`).click();
  move(1);
}

async function undo() {
  await pending;
  const result = changed.at(-1) ?? currentResult();
  moveTo(result);
  result?.querySelector("button[name=undo]")?.click();
}

function edit() {
  const correction = currentResult()?.querySelector(".correction");
  correction?.setAttribute("open", "");
  correction?.querySelector("textarea").focus();
}

onKeys({ r: () => grade("right"), l: () => grade("related"), w: () => grade("wrong"), u: undo, e: edit });

document.addEventListener("submit", (event) => {
  const [form, result] = [event.target, event.target.closest(".result")];
  if (!result) return;
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  pending = pending.then(() => send(result, form, body)).catch(reportError);
});

document.addEventListener("keydown", (event) => {
  if (!event.target.matches(".correction textarea")) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
  if (event.key === "Escape") moveTo(event.target.closest(".result"));
});

document.getElementById("label-keys").hidden = false;
select(document.querySelector(".result:target") ?? shownResults()[0]);
