// The rewriting options: which ones the chosen resolver can follow, and the query that they make.
import { byId } from "./dom.js";

const form = byId("options");
const slider = byId("sure");
let own = null; // the resolver's threshold, if it gives probabilities
let moved = false; // Until then, the slider shows that.

function showPercent() {
  byId("percent").textContent = slider.ariaValueText = `${slider.value}%`;
}

export function fitTo(resolver) {
  const { label, probabilities, entities } = resolver;
  own = resolver.min_probability;
  slider.disabled = !probabilities;
  if (!moved) slider.value = Math.round(100 * own);
  showPercent();
  byId("sure-hint").textContent = probabilities
    ? ""
    : `The slider is off: ${label} gives no probabilities, so every link that it finds is used.`;
  const [pronouns, ...others] = form.elements.replace;
  for (const box of others) {
    box.disabled = !entities;
    box.checked &&= entities;
  }
  pronouns.checked ||= !others.some((box) => box.checked);
  byId("replace-hint").textContent = entities
    ? ""
    : `${label} follows only pronouns. For the others, use standard or fast.`;
}

export const threshold = () => (moved && !slider.disabled ? slider.value / 100 : (own ?? 0));

export const query = () => new URLSearchParams([...new FormData(form)].filter(([, value]) => value));

// From now on, resetting the form goes back to what it has now.
export function settle() {
  for (const box of form.querySelectorAll("input")) box.defaultChecked = box.checked;
  for (const select of form.querySelectorAll("select")) {
    const { value } = select;
    for (const option of select.options) option.defaultSelected = option.value === value;
  }
}

slider.addEventListener("input", () => {
  moved = true;
  showPercent();
});
