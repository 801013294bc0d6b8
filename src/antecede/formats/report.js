// Shows a mention's note on hover or focus, and outlines the nearby mentions of its entity.
const tip = document.getElementById("tip");

function describe(event) {
  const mention = event.target.closest?.("[data-note]");
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  tip.hidden = !mention;
  if (!mention) return;
  tip.textContent = mention.dataset.note;
  const box = mention.getBoundingClientRect();
  const above = box.top - tip.offsetHeight - 6;
  tip.style.top = `${above < 0 ? box.bottom + 6 : above}px`;
  tip.style.left = `${Math.max(4, Math.min(box.left, innerWidth - tip.offsetWidth - 20))}px`;
  const block = mention.closest(".text > div");
  if (!block || !mention.dataset.n) return;
  for (const near of [block.previousElementSibling, block, block.nextElementSibling]) {
    for (const other of near?.querySelectorAll(`[data-n="${mention.dataset.n}"]`) ?? []) {
      other.classList.add("lit");
    }
  }
}

addEventListener("mouseover", describe);
addEventListener("focusin", describe);
addEventListener("keydown", (event) => { if (event.key === "Escape") tip.hidden = true; });
