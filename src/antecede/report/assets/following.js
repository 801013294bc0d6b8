// Pins an entity: lights its mentions, steps through its passages, and follows a pronoun's link.
const bar = document.getElementById("bar");
const part = (name) => document.getElementById(`bar-${name}`);
const LONG_PARAGRAPH = 1500;

// `stops` has one mark for each passage.
let pinned = null;
// The marks that the browser's Back and Forward return to. An entry of its history has an index.
const trail = [];

const precedes = (one, other) => one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;

function stopsOf(result, number) {
  const marks = [...result.querySelectorAll(`.text [data-n="${number}"]:not(.resumed)`)];
  const paragraphs = marks.map((mark) => mark.closest("p"));
  // Where paragraphs would be too coarse a step, each mention is a passage.
  if (paragraphs[0] === paragraphs.at(-1)) return marks;
  const long = new Set([...new Set(paragraphs)].filter((p) => p.textContent.length > LONG_PARAGRAPH));
  return marks.filter((_, i) => paragraphs[i] !== paragraphs[i - 1] || long.has(paragraphs[i]));
}

function light(result, number, on) {
  result.classList.toggle("following", on);
  const own = `[data-n="${number}"], [data-by="${number}"], [data-between~="${number}"]`;
  for (const element of result.querySelectorAll(own)) {
    element.classList.toggle("lit", on);
    if (element.matches("button")) element.setAttribute("aria-pressed", on);
  }
}

function release() {
  if (!pinned) return;
  light(pinned.result, pinned.number, false);
  pinned.current?.classList.remove("current");
  pinned = null;
  bar.hidden = true;
}

function pin(element) {
  release();
  const result = element.closest(".result");
  const { n: number, colour = "" } = element.dataset;
  pinned = { result, number, stops: number ? stopsOf(result, number) : [], current: null };
  if (number) light(result, number, true);
  bar.hidden = false;
  bar.dataset.colour = colour;
  part("name").textContent = JSON.parse(result.dataset.names)[number - 1] ?? element.textContent;
  part("steps").hidden = pinned.stops.length < 2;
}

// The stop of the passage that the current mark is in, or -1 if that comes before the first.
function position() {
  const { stops, current } = pinned;
  const before = stops.findLastIndex((stop) => !precedes(current, stop));
  const next = stops[before + 1];
  const sameParagraph = (stop) => stop?.closest("p") === current.closest("p");
  return sameParagraph(next) && !sameParagraph(stops[before]) ? before + 1 : before;
}

function reveal(mark) {
  const clear = () => {
    const { top, bottom } = mark.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight - bar.offsetHeight;
  };
  // The blocks around it take their true heights only once it is in view, which may move it.
  const scroll = (tries) => {
    if (pinned?.current !== mark) return;
    if (!clear()) mark.scrollIntoView({ block: "center" });
    if (tries) requestAnimationFrame(() => scroll(tries - 1));
  };
  scroll(3);
}

function link(words, action) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: words });
  button.addEventListener("click", action);
  return button;
}

// `origin` is the pronoun that the reader came from.
function linksFrom(mark, origin) {
  if (origin) return [link(`Back to “${origin.textContent}”`, () => follow(origin))];
  const places = mark.dataset.to?.split(" ") ?? [];
  const targets = places.map((place) => pinned.result.querySelector(`[data-at="${place}"]`));
  return targets.map((to) => link(`Go to “${to.textContent}”`, () => follow(to, mark)));
}

// A jump gets an entry in the browser's history, so that Back undoes it and stays in the report.
function noteJump(from, to) {
  history.replaceState({ ...history.state, mark: trail.push(from) - 1 }, "");
  history.pushState({ ...history.state, mark: trail.push(to) - 1 }, "");
}

// Following a link keeps the focus among the links, so that Enter goes there and back.
function follow(mark, origin) {
  noteJump(pinned.current, mark);
  visit(mark, origin);
  part("links").firstElementChild.focus({ preventScroll: true });
}

function visit(mark, origin) {
  pinned.current?.classList.remove("current");
  pinned.current = mark;
  mark.classList.add("current");
  const { stops } = pinned;
  const { note = "", why = "" } = mark.dataset;
  const passage = stops.length && `passage ${Math.max(0, position()) + 1} of ${stops.length}`;
  part("place").textContent = [passage, chapterOf(mark)].filter(Boolean).join(", ");
  part("note").textContent = `${note === part("name").textContent ? "" : note}\n${why}`.trim();
  part("passage").textContent = wordsAround(mark);
  if (part("links").contains(document.activeElement)) bar.focus({ preventScroll: true });
  part("links").replaceChildren(...linksFrom(mark, origin));
  reveal(mark);
}

function chapterOf(mark) {
  const headings = [...pinned.result.querySelectorAll(".chapter[id]")];
  return headings.findLast((heading) => precedes(heading, mark))?.textContent.slice(0, 40);
}

function offsetIn(container, mark) {
  const before = new Range();
  before.setStart(container, 0);
  before.setEndBefore(mark);
  return before.toString().length;
}

// For a screen reader, whose focus stays in the bar.
function wordsAround(mark) {
  const paragraph = mark.closest("p");
  const at = offsetIn(paragraph, mark);
  const words = paragraph.textContent.slice(Math.max(0, at - 100), at + 200);
  return at > 100 ? words.replace(/^\S*/, "…") : words;
}

function step(by) {
  const { stops } = pinned;
  if (stops.length < 2) return;
  const from = position();
  visit(stops.at((by < 0 ? Math.max(0, from) - 1 : from + 1) % stops.length));
}

// The focus goes to where the reader has got to, so that Tab goes on from there.
function close() {
  const { current } = pinned;
  release();
  if (current.tabIndex < 0) current.tabIndex = -1;
  current.focus({ preventScroll: true });
}

// A click on a strip goes to that part of the text. Any other starts from the beginning.
function firstStop(event) {
  const { stops, result } = pinned;
  const strip = event.target.closest(".strip")?.getBoundingClientRect();
  if (!strip) return stops[0];
  const offset = ((event.clientX - strip.left) / strip.width) * result.dataset.length;
  const distances = stops.map((stop) => {
    const block = stop.closest("[data-from]");
    return Math.abs(Number(block.dataset.from) + offsetIn(block, stop) - offset);
  });
  return stops[distances.indexOf(Math.min(...distances))];
}

function choose(event) {
  const mark = event.target.closest(".text [data-note]");
  const member = event.target.closest(".cast [data-n]");
  if (!mark && !member) return;
  const again = member?.matches(".lit") && !event.target.closest(".strip");
  if (again || mark === pinned?.current) return release();
  const from = pinned?.current;
  pin(mark ?? member);
  const to = mark ?? firstStop(event);
  if (member) noteJump(from, to);
  visit(to);
  bar.focus({ preventScroll: true });
}

addEventListener("click", (event) => {
  const selecting = event.target.closest(".text") && !getSelection().isCollapsed;
  if (!selecting) choose(event);
});

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (target.closest("input, textarea, select, dialog")) return;
  if (target.matches(".text [data-note]") && (key === "Enter" || key === " ")) choose(event);
  else if (pinned && key === "Escape") close();
  else if (pinned && key === "ArrowRight") step(1);
  else if (pinned && key === "ArrowLeft") step(-1);
  else return;
  event.preventDefault();
});

part("previous").addEventListener("click", () => step(-1));
part("next").addEventListener("click", () => step(1));
part("close").addEventListener("click", close);
addEventListener("popstate", ({ state }) => {
  const mark = trail[state?.mark];
  if (!mark?.isConnected) return release();
  pin(mark);
  visit(mark);
});
addEventListener("resultchange", release);
