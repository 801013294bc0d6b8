// The cast list that will be saved. A correction is a `Character` of core/cast.py. It is `edited`
// once the reader has touched it, and its `panel` shows it even if no row there has its name.
let corrections = JSON.parse(document.getElementById("saving").dataset.cast);
const earlier = []; // the list before each change

function spelling(name) {
  const folded = name.normalize("NFKC").toLowerCase();
  return folded === "(narrator)" ? folded : folded.replace(/[^\p{L}\p{N}]/gu, "");
}

const among = (names, name) => names.some((other) => spelling(other) === spelling(name));
const bearerOf = (name) => corrections.find((one) => among(one.names, name));

function beginChange() {
  earlier.push(corrections);
  corrections = structuredClone(corrections);
}

function undoChange() {
  corrections = earlier.pop();
}

// A name has one bearer, so any other loses it.
function give(correction, names) {
  for (const other of corrections) {
    if (other !== correction) other.names = other.names.filter((name) => !among(names, name));
  }
  correction.names.push(...names.filter((name) => !among(correction.names, name)));
  corrections = corrections.filter((one) => one.names.length);
}

function newCorrection(names, panel) {
  const correction = { names: [], goes_by: "", mentions: 0, edited: true, panel };
  corrections.push(correction);
  give(correction, names);
  return correction;
}

// A row that was copied from a summary has its `mentions`, and is no opinion to build on.
const isOpinion = (correction) => Boolean(correction) && !correction.mentions;

function correctionFor(row) {
  const found = bearerOf(row.names[0]);
  if (found?.edited) return found;
  const free = row.own.filter((name) => !isOpinion(bearerOf(name)));
  if (!isOpinion(found)) return newCorrection(free);
  give(found, free);
  return Object.assign(found, { edited: true });
}

// The old name stays, since that is the one that the text uses.
function rename(correction, name) {
  give(correction, [name]);
  correction.names = [name, ...correction.names.filter((other) => !among([name], other))];
}

function merge(correction, into) {
  into.goes_by ||= correction.goes_by;
  give(into, correction.names);
}
