// Offer only the clauses on the chosen department's checklist, and those already ticked.
const listed = JSON.parse(document.getElementById("clauses-by-department").textContent);
const department = document.getElementById("id_department");

function narrow() {
  const own = department.value && (listed[department.value] ?? listed[""]);
  for (const tick of document.querySelectorAll("[name=clauses]")) {
    tick.closest("div").hidden = Boolean(own) && !own.includes(+tick.value) && !tick.checked;
  }
}
department.addEventListener("change", narrow);
narrow();
