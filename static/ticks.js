// Keeps the ticked examples of a form[data-ticks] from page to page of this tab, until they have been learned from.

const stored = (name) => `ticks of ${name}`;

for (const mark of document.querySelectorAll("[data-ticks-used]")) sessionStorage.removeItem(stored(mark.dataset.ticksUsed));

for (const form of document.querySelectorAll("form[data-ticks]")) {
  const key = stored(form.dataset.ticks);
  const read = () => new Set(JSON.parse(sessionStorage.getItem(key)));
  const boxes = [...form.elements].filter((field) => field.name === "examples");
  const tally = document.querySelector("[data-tally]");

  const show = () => {
    const ticked = read();
    for (const box of boxes) box.checked = ticked.has(box.value);
    tally.hidden = !ticked.size;
    tally.querySelector("output").value = ticked.size;
  };
  const keep = (changed) => {
    const ticked = read();
    for (const box of changed) ticked[box.checked ? "add" : "delete"](box.value);
    sessionStorage.setItem(key, JSON.stringify([...ticked]));
    show();
  };

  keep(boxes.filter((box) => box.checked)); // ticked before this script arrived
  for (const box of boxes) box.addEventListener("change", () => keep([box]));
  addEventListener("pageshow", show);
  tally.querySelector("button").addEventListener("click", () => {
    sessionStorage.removeItem(key);
    show();
  });
  // One field, as the server takes only so many.
  form.addEventListener("formdata", ({ formData }) => formData.set("examples", [...read()].join(" ")));
}
