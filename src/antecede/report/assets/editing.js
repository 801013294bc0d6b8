// The form that renames, splits or merges a row.
const editor = document.getElementById("editor");
const fields = editor.querySelector("form").elements;
let editing = null; // the row, the number of its panel, and the other rows there

function tickBox(name) {
  const box = Object.assign(document.createElement("input"), { type: "checkbox", value: name });
  const label = document.createElement("label");
  label.append(box, name);
  return label;
}

function openEditor(item) {
  const panel = panels.indexOf(item.closest(".cast"));
  const row = shown[panel].find((one) => one.item === item);
  const [name, ...otherNames] = row.names;
  const others = distinctRows(panel).filter((other) => !among([name], other.names[0]));
  const known = bearerOf(name);
  editing = { row, panel, others };
  editor.querySelector("h2").textContent = `Edit ${name}`;
  fields.called.value = name;
  fields.called.setCustomValidity("");
  fields.goes_by.value = isOpinion(known) ? known.goes_by : "";
  fields.into.replaceChildren(new Option("No other row", ""));
  others.forEach((other, index) => fields.into.append(new Option(other.names[0], index)));
  fields.split.hidden = !otherNames.length;
  fields.split.querySelector("div").replaceChildren(...otherNames.map(tickBox));
  editor.showModal();
}

function faultOf(name) {
  if (!spelling(name) || name === "(unnamed)") return "Give it a name with a letter in it.";
  const taken = editing.others.some((other) => among([name], other.names[0]));
  return taken ? "Another row has that name. Choose it under “Merge into”." : "";
}

// Gives the correction that the row ends up in, and what was done.
function applyForm() {
  const { row, panel, others } = editing;
  const [name, into] = [fields.called.value.trim(), others[fields.into.value]];
  const ticked = [...fields.split.querySelectorAll(":checked")].map((box) => box.value);
  const parted = ticked.filter((other) => !among([name], other));
  const done = [];
  let correction = correctionFor(row);
  correction.goes_by = fields.goes_by.value;
  correction.panel ??= panel;
  if (parted.length) {
    const namesake = others.find((other) => among(parted, other.names[0]));
    const to = namesake ? correctionFor(namesake) : newCorrection(parted, panel);
    give(to, parted);
    done.push(namesake ? `Moved to ${to.names[0]}.` : `${to.names[0]} has its own row.`);
  }
  if (name !== row.names[0]) {
    rename(correction, name);
    done.push(`${row.names[0]} is now ${name}.`);
  }
  if (into) {
    const target = correctionFor(into);
    merge(correction, target);
    correction = target;
    done.push(`${name} is merged into ${into.names[0]}.`);
  }
  return { correction, done };
}

function say(panel, words) {
  for (const one of panels) one.querySelector(".said").textContent = one === panel ? words : "";
}

fields.called.addEventListener("input", () => {
  fields.called.setCustomValidity(faultOf(fields.called.value.trim()));
});

editor.addEventListener("submit", () => {
  beginChange();
  const { correction, done } = applyForm();
  const panel = panels[editing.panel];
  editor.close();
  redraw();
  say(panel, [...done, "The text changes once you save and apply the list."].join(" "));
  const edit = shown[editing.panel].find((row) => row.own === correction.names).item.lastElementChild;
  (edit.checkVisibility() ? edit : panel.querySelector(".save")).focus();
});

addEventListener("click", ({ target }) => {
  if (target.matches(".edit")) openEditor(target.closest("li"));
  if (target.matches("dialog .dismiss")) target.closest("dialog").close();
  if (target.matches(".undo")) {
    undoChange();
    redraw();
    say(target.closest(".cast"), "Undone.");
    if (!earlier.length) target.closest(".cast").querySelector("input").focus();
  }
});
