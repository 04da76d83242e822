// A tap moves a cell on to its next role. Only the cells that were changed are posted.
const form = document.getElementById("matrix");
const NEXT = { "": "owns", owns: "supports", supports: "" };
const SYMBOLS = { "": "·", owns: "▲", supports: "△" };
let unsaved = false;

function show(button) {
  button.textContent = SYMBOLS[button.value];
  const cell = button.parentElement;
  const department = form.querySelector("thead tr").cells[cell.cellIndex].textContent;
  button.ariaLabel = `${cell.parentElement.cells[0].textContent}, ${department}: ${form.dataset[button.value] ?? "·"}`;
}

for (const button of form.querySelectorAll("td button")) {
  show(button);
  button.onclick = () => {
    button.value = NEXT[button.value];
    button.nextElementSibling?.remove();
    button.after(Object.assign(document.createElement("input"), { type: "hidden", name: button.name, value: button.value }));
    show(button);
    unsaved = true;
  };
}
form.addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
