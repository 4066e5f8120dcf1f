// The sheet works without this script. It adds a formula without leaving the page, and offers printing.

document.getElementById("sheet-form")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [form, button] = [event.target, event.submitter];
  const body = new FormData(form, button);
  const sent = fetch(form.action, { method: "POST", body, headers: { "X-Requested-With": "fetch" } });
  const reply = await sent.then((each) => each.ok && each.json()).catch(() => null);
  if (!reply) {
    // The page that comes back says what went wrong.
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: button.name, value: button.value }));
    return form.submit();
  }
  button.textContent = button.dataset.added;
  document.getElementById("sheet-link").hidden = false;
  document.getElementById("sheet-count").textContent = reply.count;
  document.getElementById("announcer")?.replaceChildren(reply.message);
});

const printer = document.getElementById("print");
printer?.removeAttribute("hidden");
printer?.addEventListener("click", () => print());
