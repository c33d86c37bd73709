"use strict";

// Pixels left above a passage that is brought into view.
const MARGIN = 28;

const all = (root, selector) => [...root.querySelectorAll(selector)];
const partsOf = (root, number) => all(root, `[data-matches~="${number}"]`);

// Where a passage lies in the visible part of its text.
function measure(text, number) {
  const parts = partsOf(text, number);
  const origin = text.getBoundingClientRect().top;
  const top = parts[0].getBoundingClientRect().top - origin;
  return { text, top, height: parts.at(-1).getBoundingClientRect().bottom - origin - top };
}

// Bring both passages into view, level if they fit. The text that was clicked moves least.
function align(pair, number, clicked) {
  const passages = all(pair, ".text").map((text) => measure(text, number));
  const wanted = passages.find(({ text }) => text === clicked)?.top ?? MARGIN;
  for (const { text, top, height } of passages) {
    const lowest = text.clientHeight - height - MARGIN / 2;
    text.scrollTop += top - Math.max(MARGIN / 2, Math.min(wanted, lowest));
  }
}

function choose(pair, number, clicked) {
  for (const part of all(pair, ".chosen")) part.classList.remove("chosen");
  for (const part of partsOf(pair, number)) part.classList.add("chosen");
  pair.dataset.chosen = number;
  const rows = all(pair, "tbody tr");
  const row = rows[number - 1];
  const kind = row.querySelector(".tag").textContent.replace(/^\d+ /, "");
  const status = pair.querySelector("[role=status]");
  if (status) status.textContent = `${number} of ${rows.length}: ${kind}`;
  const list = pair.querySelector(".list");
  const below = row.getBoundingClientRect().top - list.getBoundingClientRect().top;
  if (below < row.offsetHeight || below > list.clientHeight - row.offsetHeight) {
    list.scrollTop += below - list.clientHeight / 2;
  }
  align(pair, number, clicked);
  pair.querySelector(".sides").scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-matches], [data-step]");
  if (!target) return;
  if (target.matches("mark") && !getSelection().isCollapsed) return; // Selecting text to copy.
  event.preventDefault();
  const pair = target.closest(".pair");
  const chosen = Number(pair.dataset.chosen ?? 0);
  if (target.dataset.step) {
    const count = all(pair, "tbody tr").length;
    const back = chosen > 1 ? chosen - 1 : count;
    choose(pair, target.dataset.step > 0 ? (chosen % count) + 1 : back);
  } else {
    // Where matches overlap, each click takes the next.
    const numbers = target.dataset.matches.split(" ").map(Number);
    choose(pair, numbers[(numbers.indexOf(chosen) + 1) % numbers.length], target.closest(".text"));
  }
});

// Each pair opens at its first match.
const arrivals = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      arrivals.unobserve(target);
      if (!target.dataset.chosen) align(target, 1);
    }
  },
  { rootMargin: "100% 0px" },
);
for (const pair of all(document, ".pair")) arrivals.observe(pair);
for (const steps of all(document, ".steps")) steps.hidden = false;
