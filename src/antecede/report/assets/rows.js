// Shows the corrections in the cast lists. A row has the `names` that it shows, its `own` that a
// correction binds, and the `item` that it is drawn in.
const panels = [...document.querySelectorAll(".cast")];
const original = panels.map((panel) =>
  [...panel.querySelectorAll(".edit")].map((button) => ({
    ...JSON.parse(button.dataset.row),
    item: button.closest("li"),
  })),
);
const shown = [...original]; // by panel, the rows as they now stand

function draw({ item, names }, corrected) {
  item.classList.remove("merged");
  item.classList.toggle("corrected", corrected);
  item.querySelector(".name").textContent = names[0];
  item.querySelector(".others").textContent = names.slice(1).join("; ");
  item.querySelector(".edit").ariaLabel = `Edit ${names[0]}`;
}

function addedItem(after) {
  const item = document.getElementById("added").content.firstElementChild.cloneNode(true);
  after.after(item);
  return item;
}

// The rows of one correction become one. A name that no correction took stays on show.
function correctedRow(correction, members, number) {
  const home = members.find((row) => among([row.names[0]], correction.names[0])) ?? members[0];
  const source = original[number].find((row) => correction.names.some((n) => among(row.names, n)));
  const item = home?.item ?? addedItem((source ?? original[number][0]).item);
  const loose = members.flatMap((row) => row.names).filter((name) => !bearerOf(name)?.edited);
  return { names: [...new Set([...correction.names, ...loose])], own: correction.names, item };
}

function redraw() {
  const edited = corrections.filter((one) => one.edited);
  const bearers = new Map(edited.flatMap((one) => one.names.map((name) => [spelling(name), one])));
  panels.forEach((panel, number) => {
    for (const item of panel.querySelectorAll(".added")) item.remove();
    const members = Map.groupBy(original[number], (row) => bearers.get(spelling(row.names[0])));
    for (const { item } of original[number]) item.classList.add("merged");
    const plain = (members.get(undefined) ?? []).map((row) => ({
      ...row,
      names: row.names.filter((name) => !bearers.has(spelling(name))),
    }));
    const corrected = edited
      .filter((one) => members.has(one) || one.panel === number)
      .map((one) => correctedRow(one, members.get(one) ?? [], number));
    for (const row of plain) draw(row, false);
    for (const row of corrected) draw(row, true);
    shown[number] = [...plain, ...corrected];
    panel.querySelector(".changes").hidden = !earlier.length;
    panel.querySelector(".untouched").hidden = earlier.length > 0;
    panel.querySelector("input").dispatchEvent(new Event("input", { bubbles: true })); // search.js
  });
}

// In the list's order, and of several with one name, the first.
function distinctRows(number) {
  const byItem = new Map(shown[number].map((row) => [row.item, row]));
  const rows = [...panels[number].querySelectorAll("li")].flatMap((item) => byItem.get(item) ?? []);
  return [...Map.groupBy(rows, (row) => spelling(row.names[0])).values()].map(([first]) => first);
}
