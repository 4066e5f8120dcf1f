// The controls are ordinary forms. This script sends them without a reload, and gives them keys.

const announcer = document.getElementById("announcer");
const changed = []; // the results that `u` goes back through
let pending = Promise.resolve(); // one request at a time, so that quick keys arrive in order

const shownResults = () =>
  [...document.querySelectorAll(".result")].filter((result) => !result.closest("details:not([open])"));
const currentResult = () => shownResults().find((result) => result.matches(".current"));

function select(result) {
  document.querySelector(".result.current")?.classList.remove("current");
  result?.classList.add("current");
}

function moveTo(result) {
  if (!result) return;
  select(result);
  result.querySelector(".formula").focus({ preventScroll: true });
  result.scrollIntoView({ block: "nearest" });
}

function move(step) {
  const results = shownResults();
  moveTo(currentResult() ? results[results.indexOf(currentResult()) + step] : results[0]);
}

function show(result, html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const hadFocus = result.querySelector(".labelling :focus");
  for (const part of result.querySelectorAll("[data-follows-label]")) {
    const twin = fresh.querySelector(`[data-follows-label="${part.dataset.followsLabel}"]`);
    part.replaceChildren(...twin.childNodes);
  }
  result.querySelector("button.copy")?.removeAttribute("hidden");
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

const KEYS = {
  r: () => grade("right"),
  l: () => grade("related"),
  w: () => grade("wrong"),
  u: undo,
  e: edit,
  j: () => move(1),
  k: () => move(-1),
};

document.addEventListener("submit", (event) => {
  const [form, result] = [event.target, event.target.closest(".result")];
  if (!result) return;
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  pending = pending.then(() => send(result, form, body)).catch(reportError);
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches(".correction textarea")) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
    if (event.key === "Escape") moveTo(event.target.closest(".result"));
  } else if (!(event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea"))) {
    const key = event.key.toLowerCase();
    if (!Object.hasOwn(KEYS, key) || (event.repeat && !"jk".includes(key))) return;
    event.preventDefault();
    KEYS[key]();
  }
});

document.addEventListener("focusin", (event) => {
  if (event.target.closest(".result")) select(event.target.closest(".result"));
});

document.getElementById("keys").hidden = false;
select(document.querySelector(".result:target") ?? shownResults()[0]);
