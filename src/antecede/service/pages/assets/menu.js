// A form's menu of resolvers, and its line of status. Choosing from the menu runs nothing.
import { byId, element } from "./dom.js";
import { remember } from "./memory.js";
import { request } from "./requests.js";

export class Menu {
  #entries = [];

  constructor(form) {
    this.form = form;
    this.select = form.querySelector("select");
    this.select.addEventListener("change", () => this.#describe());
    this.refresh().catch((error) => this.say(error.message, "error"));
  }

  get chosen() {
    return this.#entries.find(({ name }) => name === this.select.value);
  }

  // Also fills the menu, the first time that the server answers.
  async refresh(signal) {
    const answer = await request("page/resolvers", null, signal);
    this.#entries = answer.menu;
    if (!this.select.length) {
      for (const label of new Set(answer.menu.map(({ group }) => group))) {
        const members = answer.menu.filter(({ group }) => group === label);
        const options = members.map((r) => new Option(r.label, r.name, false, r.name === answer[this.form.id]));
        this.select.append(element("optgroup", { label }, ...options));
      }
      remember(this.select);
    }
    this.#describe();
  }

  #describe() {
    const { purpose, missing } = this.chosen;
    byId(`${this.select.id}-purpose`).textContent = missing ? `${purpose} ${missing}` : purpose;
  }

  say(message = "", className = "hint") {
    const line = message ? [element("p", { className }, message)] : [];
    this.form.querySelector(".status").replaceChildren(...line);
  }

  // Gives the resolver's name. If the server lacks its model, it throws.
  async available(signal) {
    await this.refresh(signal);
    signal.throwIfAborted();
    const { name, missing } = this.chosen;
    if (missing) throw new Error(missing);
    return name || null;
  }
}
