// The first form. What is on screen always belongs to the text and the resolver above it.
import { copy } from "./copy.js";
import { byId, element } from "./dom.js";
import { Menu } from "./menu.js";
import { fitTo, query } from "./options.js";
import { Latest, request } from "./requests.js";

const PAUSE = 250; // milliseconds without a change of options before the rewrite follows them
const form = byId("resolve");
const menu = new Menu(form);
const latest = new Latest();
let asked = null; // the text and the resolver whose results are shown
let view = "";
let timer;

function showView(html) {
  if (html === view) return;
  byId("view").innerHTML = view = html; // The server has escaped the text.
  dispatchEvent(new Event("resultchange"));
}

function showRewrite(pieces, status) {
  const fragment = new DocumentFragment();
  pieces.forEach((piece, index) => fragment.append(index % 2 ? element("mark", {}, piece) : piece));
  byId("rewritten").replaceChildren(fragment);
  byId("rewritten").ariaBusy = false;
  byId("copy").disabled = !pieces.length;
  byId("rewrite-status").textContent = status;
}

function clear(message, className) {
  latest.stop();
  clearTimeout(timer);
  asked = null;
  byId("results").hidden = true;
  showView("");
  showRewrite([], "");
  menu.say(message, className);
}

function show({ view, pieces, pronouns }) {
  const changes = (pieces.length - 1) / 2;
  byId("results").hidden = false;
  showView(view);
  showRewrite(pieces, changes === 1 ? "1 change" : `${changes || "No"} changes`);
  menu.say(pronouns ? "" : "The text has no “he”, “she”, “it” or “they”.");
}

async function submit(signal) {
  const resolver = await menu.available(signal);
  fitTo(menu.chosen);
  const row = { text: byId("text").value, resolver };
  const chosen = query();
  if (!chosen.has("replace")) byId("options").elements.replace[0].checked = true;
  const answer = await request(`page/resolve?${chosen}`, row, signal);
  return { row, answer };
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!byId("text").value.trim()) {
    clear("The box is empty. Type or paste a text first.", "error");
    return byId("text").focus();
  }
  clear("Working…");
  const arrive = ({ row, answer }) => {
    asked = row;
    show(answer);
  };
  latest.run(submit, arrive, (message) => clear(message, "error"));
});

form.addEventListener("input", () => clear("Press Resolve to see the results."));

// The server keeps the result, so this does not run the model.
byId("options").addEventListener("input", () => {
  latest.stop();
  clearTimeout(timer);
  if (!query().has("replace")) return showRewrite([], "Tick something to replace.");
  byId("rewritten").ariaBusy = byId("copy").disabled = true;
  const ask = (signal) => request(`page/resolve?${query()}`, asked, signal);
  const fail = (message) => {
    clear(message, "error");
    form.querySelector(".main").focus();
  };
  timer = setTimeout(() => latest.run(ask, show, fail), PAUSE);
});

byId("copy").addEventListener("click", async () => {
  const copied = await copy(byId("rewritten"));
  byId("rewrite-status").textContent = copied ? "Copied." : "The text is selected. Copy it with your browser.";
});

form.requestSubmit();
