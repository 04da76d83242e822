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

document.addEventListener("change", (event) => {
  if (event.target.matches("select, [type=checkbox], [type=file]")) {
    event.target.closest("form[data-submit-on-change]")?.requestSubmit();
  }
});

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
