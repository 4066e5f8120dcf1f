// Single-key commands, and the result that they act on.

// While an input method composes, the keys are its own: no listener of any page hears them, and Enter sends no form.
// Safari ends the composition before it reports the Enter that ended it, and marks that key only by the code 229.
const shield = (event) => {
  if (!event.isComposing && event.keyCode !== 229) return;
  event.stopPropagation();
  if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
};
addEventListener("keydown", shield, { capture: true });

export const shownResults = () =>
  [...document.querySelectorAll(".result")].filter((result) => !result.closest("details:not([open])"));
export const currentResult = () => shownResults().find((result) => result.matches(".current"));

export let isChosen = false; // by the reader, rather than for being first

export function outline(result) {
  document.querySelector(".result.current")?.classList.remove("current");
  result?.classList.add("current");
}

export function select(result) {
  isChosen = true;
  outline(result);
}

export function moveTo(result) {
  if (!result) return;
  select(result);
  (result.querySelector(":scope > .formula") ?? result.querySelector("a")).focus({ preventScroll: true });
  result.scrollIntoView({ block: "nearest" });
}

export function move(step) {
  const results = shownResults();
  moveTo(currentResult() ? results[results.indexOf(currentResult()) + step] : results[0]);
}

export function onKeys(commands, { repeat = false } = {}) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
    const key = event.key.toLowerCase();
    if (!Object.hasOwn(commands, key) || (event.repeat && !repeat)) return;
    event.preventDefault();
    commands[key]();
  });
}
