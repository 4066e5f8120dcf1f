// The search box works without this script. It adds suggested terms and a preview of TeX, both drawn by the server.

import { onKeys } from "./keys.js";

const PAUSE_MILLISECONDS = 120;
const form = document.querySelector("form.box");
const [input, panel, voice] = ["[name=q]", ".hints", "[aria-live]"].map((selector) => form.querySelector(selector));
let timer, request, typed;

const options = () => (panel.hidden ? [] : [...panel.querySelectorAll("[role=option]")]);

function show(nodes) {
  panel.replaceChildren(...nodes);
  panel.hidden = !nodes.length;
  const count = options().length;
  input.ariaExpanded = String(count > 0);
  input.removeAttribute("aria-activedescendant");
  const spoken = panel.querySelector(".preview svg")?.ariaLabel ?? panel.querySelector("p")?.textContent ?? "";
  voice.textContent = count ? document.body.dataset.suggested.replace("{count}", count) : spoken;
}

function cancel() {
  clearTimeout(timer);
  request?.abort();
}

function close() {
  cancel();
  show([]);
}

async function ask() {
  typed = input.value;
  if (!typed.trim()) return close();
  const { signal } = (request = new AbortController());
  try {
    const reply = await fetch(`${form.dataset.hints}?${new URLSearchParams({ q: typed })}`, { signal });
    show([...new DOMParser().parseFromString(reply.ok ? await reply.text() : "", "text/html").body.children]);
  } catch {
    if (!signal.aborted) show([]);
  }
}

// Past either end of the list is what was typed.
function step(by) {
  cancel();
  const places = [undefined, ...options()];
  const next = places.at((places.indexOf(options().find((each) => each.ariaSelected === "true")) + by) % places.length);
  for (const option of options()) option.ariaSelected = String(option === next);
  if (next) input.setAttribute("aria-activedescendant", next.id);
  else input.removeAttribute("aria-activedescendant");
  input.value = next?.textContent ?? typed;
}

input.addEventListener("input", () => {
  cancel();
  typed = input.value;
  timer = setTimeout(ask, PAUSE_MILLISECONDS);
});

input.addEventListener("keydown", (event) => {
  if (event.key === "ArrowDown" && !options().length) ask();
  else if (event.key === "ArrowDown") step(1);
  else if (event.key === "ArrowUp" && options().length) step(-1);
  else if (event.key === "Escape" && !panel.hidden) close();
  else if (event.key === "Escape") input.blur();
  else return;
  event.preventDefault();
});

input.addEventListener("blur", close);
form.addEventListener("submit", close);
panel.addEventListener("mousedown", (event) => event.preventDefault()); // or the box would lose focus and close it
panel.addEventListener("click", (event) => {
  if (!options().includes(event.target)) return;
  input.value = event.target.textContent;
  form.requestSubmit();
});

Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
input.setAttribute("aria-controls", "terms");
onKeys({
  "/": () => {
    input.focus();
    input.select();
  },
});
