// The dialog in which one edit is rejected, or given another entity or typed words.
import { byId, element } from "./dom.js";

const dialog = byId("reword");
const { entity: menu, words: field, plural } = dialog.querySelector("form").elements;
let entities = [];
let mention, onChoice;

export function offer(list) {
  entities = list;
  menu.replaceChildren(new Option("Choose…", ""));
  list.forEach(({ words }, index) => menu.append(new Option(words, index)));
}

// An entity's words as this mention's place needs them: "the twins" for "Their" is "The twins'".
function fitted({ words, plural }) {
  if (mention.possessive && !/['’]s$/.test(words)) {
    const apostrophe = mention.wordings[0].words.includes("’") ? "’" : "'";
    words += plural && words.endsWith("s") ? apostrophe : `${apostrophe}s`;
  }
  if (mention.annotated) return `${mention.text} [${words}]`;
  const capital = mention.opensSentence && !/^.\p{Lu}/u.test(words); // "iPhones" stays as it is.
  return capital ? words[0].toUpperCase() + words.slice(1) : words;
}

// `then` is given the new wording, or null to drop the reader's earlier choice.
export function askAbout(chosen, { wording, isOwn, before, after }, then) {
  [mention, onChoice] = [chosen, then];
  const { text, probability, verbs } = mention;
  const suggested = mention.wordings[0].words;
  const sure = probability === null ? "" : `, ${Math.min(99, Math.round(100 * probability))}% sure`;
  byId("reword-title").textContent = `“${text}” → ${suggested}${sure}`;
  byId("reword-context").replaceChildren(before, element("strong", {}, text), after);
  byId("reword-keep").textContent = `Keep “${text}”`;
  byId("reword-undo").hidden = !isOwn;
  menu.value = "";
  field.value = wording.words ?? suggested;
  plural.checked = wording.plural ?? mention.plural;
  plural.labels[0].hidden = JSON.stringify(verbs.singular) === JSON.stringify(verbs.plural);
  dialog.showModal();
}

function finish(choice) {
  dialog.close();
  onChoice(choice);
}

dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  const verbs = mention.verbs[plural.checked ? "plural" : "singular"];
  finish({ words: field.value.trim(), plural: plural.checked, verbs });
});
byId("reword-keep").addEventListener("click", () => finish({ words: null, verbs: [] }));
byId("reword-undo").addEventListener("click", () => finish(null));
byId("reword-cancel").addEventListener("click", () => dialog.close());

menu.addEventListener("change", () => {
  const entity = entities[menu.value];
  if (entity) [field.value, plural.checked] = [fitted(entity), entity.plural];
});
field.addEventListener("input", () => (menu.value = ""));
// Escape and the arrows are not meant for what is pinned in the text behind.
dialog.addEventListener("keydown", (event) => event.stopPropagation());
