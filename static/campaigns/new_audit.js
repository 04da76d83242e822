// A new audit asks only for what its kind of start needs.
const FIELD_NEEDED_BY_START = { matrix: "departments", copy: "earlier" };
const form = document.querySelector('[name="start"]').form;

function showNeededFields() {
  for (const [start, name] of Object.entries(FIELD_NEEDED_BY_START)) {
    const input = form.querySelector(`[name="${name}"]`);
    if (input) input.closest(".field").hidden = form.elements.start.value !== start;
  }
  // A copy has the standards of its original.
  const standard = form.querySelector('[name="standards"]');
  if (standard) standard.closest(".field").hidden = form.elements.start.value === "copy";
}

form.addEventListener("change", showNeededFields);
addEventListener("pageshow", showNeededFields); // the back button restores the choice without a change event
showNeededFields();
