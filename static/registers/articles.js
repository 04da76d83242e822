// Narrows a long list of tick boxes. A hidden box keeps its tick.
const search = document.getElementById("article-search");
const labels = [...document.querySelectorAll(".articles label")];
const synonyms = JSON.parse(document.getElementById("synonyms").textContent);

function wordings(word) {
  const others = (names) => names.flatMap((name) => names.map((other) => word.replace(name, other)));
  return [...new Set(synonyms.flatMap(others))];
}

search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
search.addEventListener("typed", () => {
  const words = search.value.toLowerCase().split(/\s+/).map(wordings);
  for (const label of labels) {
    const text = label.textContent.toLowerCase();
    label.hidden = !words.every((ways) => ways.some((way) => text.includes(way)));
  }
});
for (const button of document.querySelectorAll("[data-tick]")) {
  button.addEventListener("click", () => {
    for (const label of labels) if (!label.hidden) label.control.checked = button.dataset.tick === "all";
  });
}
