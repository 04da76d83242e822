// A ticked suggestion joins the field's chosen clauses.
document.addEventListener("change", ({ target }) => {
  const picker = target.closest(".suggestions")?.closest(".picker");
  if (!picker) return;
  const chosen = picker.querySelector(".choices");
  chosen.querySelector(`[value="${target.value}"]`)?.parentElement.remove();
  target.name = picker.dataset.name;
  chosen.append(target.parentElement);
  target.focus();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.name === "clause-search") event.preventDefault();
});
