// Saves the corrections as a CSV file that --cast reads, and shows the command that applies it.
const saving = document.getElementById("saving");
let saved = corrections;

// A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
function cell(words) {
  const disarmed = /^\s*[=+@-]/.test(words) ? `'${words}` : words;
  return `"${disarmed.replaceAll('"', '""')}"`;
}

function asCsv() {
  const rows = corrections.map(({ names: [entity, ...others], goes_by, mentions }) => {
    const otherNames = others.map((name) => name.replaceAll(";", ",")).join("; ");
    return [...[entity, otherNames, goes_by].map(cell), mentions || ""].join(",");
  });
  // Without the byte order mark, Excel garbles accents.
  return ["\ufeffentity,other_names,goes_by,mentions", ...rows, ""].join("\r\n");
}

function save() {
  const href = URL.createObjectURL(new Blob([asCsv()], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: saving.dataset.file }).click();
  saved = corrections;
  saving.querySelector("[role=status]").textContent = "";
  saving.showModal();
}

async function copyCommand() {
  const [command, status] = [saving.querySelector("pre"), saving.querySelector("[role=status]")];
  try {
    await navigator.clipboard.writeText(command.textContent);
    status.textContent = "Copied.";
  } catch {
    getSelection().selectAllChildren(command);
    status.textContent = "The command is selected. Copy it with your browser.";
  }
}

addEventListener("click", ({ target }) => {
  if (target.matches(".save")) save();
  if (target.matches("#saving .copy")) copyCommand();
});

addEventListener("beforeunload", (event) => {
  if (saved !== corrections) event.preventDefault();
});
