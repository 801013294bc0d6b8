// The rewriting options: which ones the chosen resolver can follow, and the query that they make.
import { byId } from "./dom.js";

const form = byId("options");
const slider = byId("sure");
let moved = false; // Until then, the slider shows the resolver's own threshold.

function showPercent() {
  byId("percent").textContent = slider.ariaValueText = `${slider.value}%`;
}

export function fitTo(resolver) {
  const { label, probabilities, entities } = resolver;
  slider.disabled = !probabilities;
  if (!moved) slider.value = Math.round(100 * resolver.min_probability);
  showPercent();
  byId("sure-hint").textContent = probabilities
    ? "A pronoun that is less sure stays as it is, and is marked as doubtful."
    : `The slider is off: ${label} gives no probabilities, so every link that it finds is used.`;
  const [pronouns, ...others] = form.elements.replace;
  for (const box of others) box.disabled = !entities;
  if (!entities) {
    for (const box of others) box.checked = false;
    pronouns.checked = true;
  }
  byId("replace-hint").textContent = entities
    ? ""
    : `${label} follows only pronouns. For the others, use standard or accurate.`;
}

export function query() {
  const chosen = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  if (moved && !slider.disabled) chosen.set("min_probability", slider.value / 100);
  return chosen;
}

slider.addEventListener("input", () => {
  moved = true;
  showPercent();
});
