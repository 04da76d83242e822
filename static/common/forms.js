// What every form does: ask before a grave step, submit once, submit on change, and guard what was typed.

// "typed" is "input", but waits until the input method has finished composing.
for (const type of ["input", "compositionend"]) {
  document.addEventListener(type, (event) => {
    if (!event.isComposing) event.target.dispatchEvent(new Event("typed", { bubbles: true }));
  });
}

// Typing that is not saved yet
const TEXT_BOXES = "textarea, [type=text], [type=number]";
const isGuarded = (form) => form?.matches("[method=post]") && !form.querySelector("[type=password]");
// A form with data-unsaved has come back refused, with the typed text as its default.
const typedForms = new Set([...document.querySelectorAll("form[data-unsaved]")].filter(isGuarded));
let isLeavingOnPurpose = false;

document.addEventListener("input", ({ target }) => {
  if (target.matches(TEXT_BOXES) && isGuarded(target.form)) typedForms.add(target.form);
});

function hasUnsavedText(exceptIn) {
  return [...typedForms].some((form) => {
    const isUnsaved = (box) => box.value !== (form.hasAttribute("data-unsaved") ? "" : box.defaultValue);
    return form !== exceptIn && form.isConnected && [...form.querySelectorAll(TEXT_BOXES)].some(isUnsaved);
  });
}

function mayLeave(submittedForm) {
  if (hasUnsavedText(submittedForm) && !confirm(document.body.dataset.unsaved)) return false;
  isLeavingOnPurpose = true;
  setTimeout(() => (isLeavingOnPurpose = false), 1000); // a download leaves the page where it is
  return true;
}

// iOS has no beforeunload, so links and other forms ask by themselves.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  const leavesPage = link && !link.matches("[target], [download], [href^='#']") && !event.ctrlKey;
  if (link?.matches(".form .quiet")) typedForms.clear(); // Cancel
  else if (leavesPage && !event.defaultPrevented && !mayLeave()) event.preventDefault();
});
addEventListener("beforeunload", (event) => {
  if (isLeavingOnPurpose || !hasUnsavedText()) return;
  event.preventDefault();
  event.returnValue = "unsaved"; // what Chrome asked for before version 119
});

// Submitting
document.addEventListener("click", (event) => {
  const question = event.target.closest("button[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented) return;
  const isDeclined = () => form.dataset.confirm && !confirm(form.dataset.confirm);
  if (form.hasAttribute("aria-busy") || isDeclined() || !mayLeave(form)) {
    event.preventDefault();
  } else if (form.matches("[method=post]")) {
    form.setAttribute("aria-busy", "true");
    setTimeout(() => form.removeAttribute("aria-busy"), form.enctype === "multipart/form-data" ? 60000 : 5000);
  }
});
addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("form[aria-busy]")) form.removeAttribute("aria-busy");
});

// Forms with data-submit-on-change. Keys step through a closed list one choice at a time, and each step counts as a
// change: those wait for Enter.
const submitsOnChange = (field) => field.form?.hasAttribute("data-submit-on-change");
let isStepping = false;

for (const type of ["keydown", "keypress"]) {
  document.addEventListener(type, (event) => {
    const list = event.target;
    if (!submitsOnChange(list) || !list.matches("select")) return;
    if (event.key === "Enter" && list.dataset.stepped) {
      event.preventDefault();
      submitFrom(list);
    } else {
      isStepping = true;
      setTimeout(() => (isStepping = false));
    }
  });
}
document.addEventListener("change", ({ target }) => {
  if (!submitsOnChange(target) || !target.matches("select, [type=checkbox], [type=file]")) return;
  if (isStepping) target.dataset.stepped = "true";
  else submitFrom(target);
});
document.addEventListener("focusout", ({ target }) => {
  if (target.dataset?.stepped && !target.form.querySelector("button")) submitFrom(target);
});

function submitFrom(field) {
  const value = field.hasAttribute("value") ? `[value="${CSS.escape(field.value)}"]` : "";
  sessionStorage.focusedField = `[name="${CSS.escape(field.name)}"]${value}`;
  delete field.dataset.stepped;
  // By a button, since form.submit() would skip the checks above.
  const button = Object.assign(document.createElement("button"), { hidden: true });
  field.form.append(button);
  button.click();
  button.remove();
}

// The page comes back with the focus on the first field that was refused, or else where it was.
const refusedField = document.querySelector(".field .errorlist")?.closest(".field").querySelector("input, select, textarea");
if (refusedField) refusedField.focus();
else if (sessionStorage.focusedField) document.querySelector(sessionStorage.focusedField)?.focus();
delete sessionStorage.focusedField;
