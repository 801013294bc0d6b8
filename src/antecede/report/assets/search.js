// Narrows a cast list to the rows and chapters that have every word in its search box.
const folded = (words) => words.normalize("NFKD").replace(/[^\p{L}\p{N}\s]/gu, "").toLowerCase();
const wasOpen = new WeakMap(); // each part of the list, as it was before the search

function matches(row, words) {
  const own = [...row.querySelectorAll("a, .name, .others")].map((part) => part.textContent);
  const text = folded(own.join(" "));
  return words.every((word) => text.includes(word));
}

function search(cast, query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const searching = words.length > 0;
  const rows = [...cast.querySelectorAll("li:not(.merged)")];
  for (const row of rows) row.hidden = !matches(row, words);
  for (const part of cast.querySelectorAll("details")) {
    if (!cast.matches(".searching")) wasOpen.set(part, part.open);
    part.open = searching || wasOpen.get(part);
    part.hidden = searching && !part.querySelector("li:not([hidden], .merged)");
  }
  cast.classList.toggle("searching", searching);
  const found = rows.filter((row) => !row.hidden).length;
  cast.querySelector(".found").textContent = searching ? `${found || "None"} found` : "";
}

addEventListener("input", ({ target }) => {
  if (target.matches(".cast input")) search(target.closest(".cast"), target.value);
});
