// The rewritten text: the server's edits that are sure enough, with the reader's choices over them.
import { copy } from "./copy.js";
import { byId, element } from "./dom.js";
import { askAbout, offer } from "./reword.js";
import { note, recall } from "./memory.js";
import { threshold } from "./options.js";

const CONTEXT = 100; // characters
const box = byId("rewritten");
let characters = []; // The server's offsets count code points.
let mentions = new Map(); // by where they start
// The choices are wordings, by where their mentions start in that text. A wording has the `words`
// for a mention, or null to leave it, and the edits of its `verbs`.
let { text: chosenIn, choices } = recall("choices") ?? {};

const source = (start, end) => characters.slice(Math.max(0, start), end).join("");
const count = (number, noun) => `${number || "No"} ${noun}${number === 1 ? "" : "s"}`;

export function say(message, className = "hint") {
  Object.assign(byId("rewrite-status"), { textContent: message, className });
}

// Each mention that is replaced or that the reader has decided on, with its wording.
function* decisions() {
  const least = threshold();
  const groups = new Set();
  for (const mention of mentions.values()) {
    const { probability, group, wordings, start } = mention;
    const wording = wordings.findLast(({ from }) => from <= least);
    const made = (probability ?? 1) >= least && wording.words !== null && !groups.has(group);
    if (made && group) groups.add(group);
    if (made || start in choices) yield [mention, choices[start] ?? wording];
  }
}

function button(mention, words) {
  const kept = words === null;
  const made = element(kept ? "span" : "mark", { role: "button", tabIndex: 0 }, words ?? mention.text);
  made.ariaLabel = kept ? `${mention.text}, kept` : `${words}, for “${mention.text}”`;
  made.ariaHasPopup = "dialog";
  made.dataset.start = mention.start;
  made.classList.toggle("chosen", mention.start in choices);
  return made;
}

export function draw() {
  const decided = [...decisions()];
  const pieces = decided.flatMap(([mention, { words, verbs }]) => [
    { ...mention, node: button(mention, words) },
    ...verbs.map((verb) => ({ ...verb, node: element("mark", {}, verb.text) })),
  ]);
  const fragment = new DocumentFragment();
  let done = 0;
  for (const { start, end, node } of pieces.sort((a, b) => a.start - b.start)) {
    if (start < done) continue;
    fragment.append(source(done, start), node);
    done = end;
  }
  fragment.append(source(done));
  box.replaceChildren(fragment);
  const kept = decided.filter(([, { words }]) => words === null).length;
  say(count(decided.length - kept, "change") + (kept ? `, ${kept} rejected` : ""));
}

// The choices last for as long as the text is the same.
export function showRewrite(text, answer) {
  characters = [...text];
  mentions = new Map(answer.mentions.map((mention) => [mention.start, mention]));
  if (text !== chosenIn) [chosenIn, choices] = [text, {}];
  offer(answer.entities);
  draw();
}

// The original's words on either side of a mention.
function around({ start, end }) {
  const [before, after] = [source(start - CONTEXT, start), source(end, end + CONTEXT)];
  return {
    before: start > CONTEXT ? before.replace(/^\S*/, "…") : before,
    after: end + CONTEXT < characters.length ? after.replace(/\S*$/, "…") : after,
  };
}

function edit(start) {
  const [mention, wording] = [...decisions()].find(([mention]) => mention.start === start);
  askAbout(mention, { wording, isOwn: start in choices, ...around(mention) }, (choice) => {
    if (choice) choices[start] = choice;
    else delete choices[start];
    note("choices", { text: chosenIn, choices });
    draw();
    (box.querySelector(`[data-start="${start}"]`) ?? box).focus();
  });
}

for (const type of ["click", "keydown"]) {
  box.addEventListener(type, (event) => {
    const { start } = event.target.dataset;
    if (!start || (type === "keydown" && event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    edit(Number(start));
  });
}

byId("copy").addEventListener("click", async () => {
  say((await copy(box)) ? "Copied." : "The text is selected. Copy it with your browser.");
});
