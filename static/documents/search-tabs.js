// The words typed so far go along to the other tab.
document.addEventListener("input", ({ target }) => {
  if (target.name !== "q") return;
  for (const tab of document.querySelectorAll(".tabs a")) tab.search = new URLSearchParams({ q: target.value });
});
