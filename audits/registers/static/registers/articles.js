// Narrows a long list of tick boxes. A hidden box keeps its tick.
const search = document.getElementById("article-search");
const labels = [...document.querySelectorAll(".articles label")];

search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
search.addEventListener("typed", () => {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const label of labels) label.hidden = !words.every((word) => label.textContent.toLowerCase().includes(word));
});
for (const button of document.querySelectorAll("[data-tick]")) {
  button.addEventListener("click", () => {
    for (const label of labels) if (!label.hidden) label.control.checked = button.dataset.tick === "all";
  });
}
