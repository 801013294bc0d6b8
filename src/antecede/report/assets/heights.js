// Keeps the scroll bar true. A few blocks are laid out, and the rest are estimated from them.
const SAMPLES = 12;
const CHARACTER_WIDTH = 0.55; // in ems, with its share of the marks' numbers and labels

function calibrate() {
  const blocks = [...document.querySelectorAll(".text > div:not(:only-child)")];
  if (!blocks.length) return;
  const every = Math.ceil(blocks.length / SAMPLES);
  const samples = blocks.filter((_, index) => index % every === Math.floor(every / 2));
  for (const block of samples) block.classList.add("measured");

  const { fontSize, lineHeight } = getComputedStyle(samples[0]);
  const perRow = samples[0].clientWidth / (CHARACTER_WIDTH * parseFloat(fontSize));
  let [estimated, measured] = [0, 0];
  for (const block of samples) {
    const size = (name) => Number(block.style.getPropertyValue(`--${name}`));
    estimated += size("characters") / perRow + (size("lines") + size("gaps")) / 2; // as in text.css
    measured += block.offsetHeight / parseFloat(lineHeight);
  }
  if (!measured) return; // The page is in a frame that is not shown yet.
  document.body.style.setProperty("--per-row", perRow);
  document.body.style.setProperty("--scale", measured / estimated);
}

// A phone's window changes height as it scrolls, which changes no line.
let width = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== width) calibrate();
  width = innerWidth;
});
addEventListener("resultchange", calibrate);
calibrate();
