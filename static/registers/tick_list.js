// Narrows a long list of tick boxes. A hidden box keeps its tick.
const search = document.getElementById("article-search");
const labels = [...document.querySelectorAll(".articles label")];
const synonyms = JSON.parse(document.getElementById("synonyms").textContent);

// The word, and the word with each term in it replaced by each of its synonyms.
function wordings(word) {
  const found = new Set([word]);
  for (const terms of synonyms) {
    for (const term of terms) {
      for (const other of terms) found.add(word.replace(term, other));
    }
  }
  return [...found];
}

search.addEventListener("keydown", (event) => {
  if (event.key === "Enter") event.preventDefault(); // it would send the form
});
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
