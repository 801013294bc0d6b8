// The first form. What is on screen always belongs to the text and the resolver above it.
import { byId } from "./dom.js";
import { remember } from "./memory.js";
import { Menu } from "./menu.js";
import { fitTo, query, settle, threshold } from "./options.js";
import { Latest, request } from "./requests.js";
import { draw, say, showRewrite } from "./rewrite.js";

const form = byId("resolve");
const menu = new Menu(form);
const latest = new Latest();
let asked = null; // the text and the resolver whose results are shown

function showView(html) {
  byId("view").innerHTML = html; // The server has escaped the text.
  dispatchEvent(new Event("resultchange"));
}

// A pronoun that is too unsure to be replaced is doubtful in the marked text too.
function showDoubts() {
  for (const mark of byId("view").querySelectorAll("[data-sure]")) {
    const doubtful = mark.dataset.sure < threshold();
    mark.classList.toggle("doubtful", doubtful);
    mark.classList.toggle("m", !doubtful);
    mark.ariaLabel = mark.ariaLabel.replace(/\((perhaps )?/, doubtful ? "(perhaps " : "(");
  }
}

function setBusy(busy) {
  byId("rewritten").ariaBusy = byId("copy").disabled = busy;
}

function clear(message, className) {
  latest.stop();
  byId("results").hidden = true;
  showView("");
  menu.say(message, className);
}

function show(answer) {
  settle();
  setBusy(false);
  showRewrite(asked.text, answer);
}

async function submit(signal) {
  const resolver = await menu.available(signal);
  fitTo(menu.chosen);
  asked = { text: byId("text").value, resolver };
  return request(`page/resolve?${query()}`, asked, signal);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!byId("text").value.trim()) {
    clear("The box is empty. Type or paste a text first.", "error");
    return byId("text").focus();
  }
  clear("Working…");
  const arrive = (answer) => {
    byId("results").hidden = false;
    show(answer);
    showView(answer.view);
    showDoubts();
    menu.say(answer.pronouns ? "" : "The text has no “he”, “she”, “it” or “they”.");
  };
  latest.run(submit, arrive, (message) => clear(message, "error"));
});

form.addEventListener("input", () => clear("Press Resolve to see the results."));

byId("sure").addEventListener("input", () => {
  draw();
  showDoubts();
});

// The server keeps the result, so this does not run the model.
byId("options").addEventListener("input", () => {
  latest.stop();
  if (!query().has("replace")) {
    show({ mentions: [], entities: [] });
    return say("Tick something to replace.");
  }
  setBusy(true);
  const fail = (message) => {
    byId("options").reset();
    setBusy(false);
    say(`The options are as they were. ${message}`, "error");
  };
  latest.run((signal) => request(`page/resolve?${query()}`, asked, signal), show, fail);
});

remember(byId("text"));
