// A form's menu of resolvers, and its line of status. Choosing from the menu runs nothing.
import { byId, element } from "./dom.js";
import { request } from "./requests.js";

const size = (megabytes) => (megabytes < 1000 ? `${megabytes} MB` : `${(megabytes / 1000).toFixed(1)} GB`);

export class Menu {
  #entries = [];

  constructor(form) {
    this.form = form;
    this.select = form.querySelector("select");
    this.select.addEventListener("change", () => this.#describe());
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
    }
    this.#describe();
  }

  #describe() {
    const { purpose, megabytes } = this.chosen;
    const download = megabytes ? ` It needs a download of ${size(megabytes)}, and asks first.` : "";
    byId(`${this.select.id}-purpose`).textContent = purpose + download;
  }

  say(message = "", className = "hint") {
    const line = message ? [element("p", { className }, message)] : [];
    this.form.querySelector(".status").replaceChildren(...line);
  }

  // Gives the resolver's name once it may be used. If the reader says no, it throws.
  async agreed(signal) {
    await this.refresh(signal);
    signal.throwIfAborted();
    const { name, label, megabytes } = this.chosen;
    if (megabytes && !(await this.#ask(label, megabytes))) {
      throw new Error("Nothing was downloaded. Choose another resolver, such as fast.");
    }
    this.say(megabytes ? `Downloading ${size(megabytes)}. This may take some minutes…` : "Working…");
    return name || null;
  }

  #ask(label, megabytes) {
    return new Promise((answer) => {
      const button = (words, agrees) => {
        const onclick = () => {
          this.form.querySelector(".main").focus();
          answer(agrees);
        };
        return element("button", { type: "button", onclick }, words);
      };
      const question = element("p", {}, `To use ${label}, the server has to download ${size(megabytes)}, once.`);
      const buttons = [button(`Download ${size(megabytes)}`, true), button("Cancel", false)];
      this.form.querySelector(".status").replaceChildren(element("div", { className: "consent" }, question, ...buttons));
    });
  }
}
