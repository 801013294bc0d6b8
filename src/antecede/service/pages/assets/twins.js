// The form for twin sentences. Each sentence gets its own verdict, or its own error.
import { byId, element } from "./dom.js";
import { remember } from "./memory.js";
import { Menu } from "./menu.js";
import { Latest, Refusal, request } from "./requests.js";

const form = byId("choose");
const menu = new Menu(form);
const latest = new Latest();
const labelOf = (field) => field.labels[0].firstChild.textContent.trim();

function clear(message, className) {
  latest.stop();
  byId("verdicts").replaceChildren();
  menu.say(message, className);
}

function candidateLine(name, index, { choice, probabilities }) {
  const chosen = index === choice;
  const line = element("p", { className: chosen ? "share chosen" : "share" });
  line.append(element("span", {}, chosen ? `→ ${name}` : name));
  if (probabilities) {
    const value = probabilities[index];
    const percent = `${Math.min(99, Math.max(1, Math.round(100 * value)))}%`;
    line.append(" ", element("span", {}, percent), element("meter", { value, ariaHidden: true }));
  }
  return line;
}

function evidenceList(evidence) {
  const terms = evidence.flatMap(({ title, said, meaning }) => [
    element("dt", {}, title),
    element("dd", {}, said),
    element("dd", { className: "hint" }, meaning),
  ]);
  const votes = evidence.some(({ said }) => / by \d|^no vote/.test(said));
  const hint = votes ? "Each kind of evidence votes for a candidate, by some margin. The votes are added up." : "";
  return element(
    "details",
    { open: !votes },
    element("summary", {}, "Why"),
    element("p", { className: "hint" }, hint),
    element("dl", {}, ...terms),
  );
}

function verdict(answer) {
  return [
    ...(answer.choice === null ? [element("p", {}, "No decision: neither candidate came out ahead.")] : []),
    ...answer.candidates.map((candidate, index) => candidateLine(candidate, index, answer)),
    ...(answer.evidence.length ? [evidenceList(answer.evidence)] : []),
  ];
}

async function compare(signal) {
  const resolver = await menu.available(signal);
  const candidates = [...form.querySelectorAll(".candidate")].map(({ value }) => value);
  const boxes = [];
  for (const sentence of form.querySelectorAll("textarea")) {
    const row = { text: sentence.value, pronoun: byId("pronoun").value, candidates, resolver };
    const lines = await request("page/choose", row, signal).then(verdict, (error) => {
      if (!(error instanceof Refusal)) throw error;
      return [element("p", { className: "error" }, `${labelOf(sentence)}: ${error.message}`)];
    });
    boxes.push(element("div", { className: "verdict" }, element("h3", {}, labelOf(sentence)), ...lines));
  }
  return boxes;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const empty = [...form.querySelectorAll("textarea, input")].find(({ value }) => !value.trim());
  if (empty) {
    clear(`The ${labelOf(empty).toLowerCase()} is empty. Fill it in first.`, "error");
    return empty.focus();
  }
  clear("Working…");
  const show = (boxes) => {
    menu.say();
    byId("verdicts").append(...boxes);
  };
  latest.run(compare, show, (message) => clear(message, "error"));
});

form.addEventListener("input", () => clear());
form.querySelectorAll("textarea, input").forEach(remember);
