// Shows a mark's note while the mouse or the keyboard is on it, and outlines its entity nearby.
// A finger gets no tooltip, which it could not dismiss: a tap pins the mark instead.
const tip = document.getElementById("tip");
let described = null;

function hide() {
  for (const near of document.querySelectorAll(".near")) near.classList.remove("near");
  tip.hidden = true;
  described = null;
}

function place() {
  const box = described.getClientRects()[0];
  if (!box || box.bottom < 0 || box.top > innerHeight) return hide();
  const above = box.top - tip.offsetHeight - 8;
  tip.style.left = "0";
  tip.style.left = `${Math.max(4, Math.min(box.left, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${above < 0 ? box.bottom + 8 : above}px`;
}

function show(target) {
  const mark = target.closest?.(".text [data-note]");
  if (mark === described) return;
  hide();
  if (!mark) return;
  described = mark;
  tip.textContent = mark.dataset.note;
  tip.hidden = false;
  const block = mark.closest(".text > div");
  for (const around of [block.previousElementSibling, block, block.nextElementSibling]) {
    for (const other of around?.querySelectorAll(`[data-n="${mark.dataset.n}"]`) ?? []) {
      other.classList.add("near");
    }
  }
  place();
}

addEventListener("pointermove", (event) => {
  if (event.pointerType !== "touch") show(event.target);
});
document.documentElement.addEventListener("pointerleave", hide);
addEventListener("pointerdown", hide);

// Tab may scroll to its mark, and the tooltip has to wait for that.
addEventListener("focusin", ({ target }) => {
  requestAnimationFrame(() => {
    if (target.matches(":focus-visible")) show(target);
  });
});
addEventListener("focusout", hide);
addEventListener("scroll", hide, { capture: true, passive: true });
addEventListener("resize", hide);
addEventListener("resultchange", hide);
addEventListener("keydown", (event) => {
  if (event.key === "Escape") hide();
});
