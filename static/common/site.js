// Behaviour that any page may ask for with a data- attribute.

function notify(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error floating", textContent: text });
  document.getElementById("messages").replaceChildren(notice);
  setTimeout(() => notice.remove(), 8000);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) event.preventDefault();
  if (event.defaultPrevented || form.method !== "post") return;
  // A second tap on a slow connection must not make a second record.
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), form.enctype === "multipart/form-data" ? 60000 : 5000);
});
addEventListener("pageshow", () => document.querySelectorAll("form[aria-busy]").forEach((form) => (form.ariaBusy = null)));

// Keys step through a closed list one choice at a time, and each step counts as a change: wait for Enter.
let stepping = false;
for (const type of ["keydown", "keypress"]) {
  document.addEventListener(type, (event) => {
    if (!event.target.matches("form[data-submit-on-change] select")) return;
    if (event.key === "Enter" && event.target.dataset.stepped) return event.preventDefault(), submitFrom(event.target);
    stepping = true;
    setTimeout(() => (stepping = false));
  });
}
document.addEventListener("change", ({ target }) => {
  if (!target.matches("form[data-submit-on-change] :is(select, [type=checkbox], [type=file])")) return;
  if (stepping) target.dataset.stepped = "true";
  else submitFrom(target);
});
document.addEventListener("focusout", ({ target }) => {
  if (target.dataset.stepped && !target.form.querySelector("button")) submitFrom(target);
});

// The page comes back with the focus where it was, or else on the first field that was refused.
function submitFrom(field) {
  sessionStorage.field = `[name="${field.name}"]${field.matches("[value]") ? `[value="${field.value}"]` : ""}`;
  delete field.dataset.stepped;
  field.form.requestSubmit();
}
const refused = document.querySelector(".field:has(.errorlist) :is(input, select, textarea)");
(refused ?? document.querySelector(sessionStorage.field ?? ":not(*)"))?.focus();
delete sessionStorage.field;

// A table of controls is one stop for Tab, and the arrow keys move within it.
for (const grid of document.querySelectorAll("[data-arrows]")) {
  const CONTROLS = ":is(button, input:not([type=hidden]))";
  const moveStopTo = (stop) => grid.querySelectorAll(CONTROLS).forEach((each) => (each.tabIndex = each === stop ? 0 : -1));
  moveStopTo(grid.querySelector(`td ${CONTROLS}`));
  grid.addEventListener("focusin", ({ target }) => target.matches(CONTROLS) && moveStopTo(target));
  grid.addEventListener("keydown", (event) => {
    const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
    const cell = event.target.closest("td, th");
    if (down === undefined || !cell || event.altKey) return;
    event.preventDefault();
    cell.closest("table").rows[cell.parentElement.rowIndex + down]?.cells[cell.cellIndex + right]?.querySelector(CONTROLS)?.focus();
  });
}

// On a phone, the current tab may be beyond the edge of the screen.
for (const tab of document.querySelectorAll(".tabs [aria-current=page]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft + tab.offsetWidth - tab.parentElement.clientWidth;
}

// "typed" is "input", but waits until the input method has finished composing.
for (const type of ["input", "compositionend"]) {
  document.addEventListener(type, (event) => {
    if (!event.isComposing) event.target.dispatchEvent(new Event("typed", { bubbles: true }));
  });
}

document.addEventListener("click", (event) => {
  const toggle = event.target.closest("[data-toggle]");
  if (toggle) toggle.ariaExpanded = String(toggle.ariaExpanded !== "true");
  if (event.target.closest("[data-print]")) print();
});

document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector(".menu > [aria-expanded=true]");
  if (menu) menu.click(), menu.focus();
});

// When htmx replaces what had the focus, the focus stays in that part of the page.
let hadFocus = false;
document.addEventListener("htmx:beforeSwap", ({ detail }) => (hadFocus = detail.target.contains(document.activeElement)));
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (!hadFocus || document.activeElement !== document.body) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
});

// Files dropped anywhere on a page go to its drop zone.
for (const type of ["dragover", "drop"]) {
  document.addEventListener(type, (event) => {
    const input = document.querySelector(".dropzone input[type=file]");
    if (!input || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (type === "dragover") return;
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

document.addEventListener("htmx:sendError", () => notify(document.body.dataset.offline));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  notify(xhr.status === 422 ? JSON.parse(xhr.responseText).error : document.body.dataset.failed);
});
