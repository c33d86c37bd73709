// The owner's review page. It moves on only after the server has stored an answer.

import { byId, element, request, shortcuts } from "./page.js";
import { evidenceSpans, showText, showVerdict, underlineDifferences } from "./pair.js";
import { clock, replayer } from "./replay.js";

const TIMEOUT_MS = 30_000;
const KEYS = { a: "accept", r: "reject", x: "unpaid", u: "undo", p: "play", d: "differences" };
const ABOUT = {
  audit: "Drawn at random, with the verdict and the writer hidden. Read these first: they set the thresholds.",
  doubtful: "The judge can't settle these at your target precision.",
  rejected: "Rejected unread, and paid all the same. Read them only to overrule that, or to withhold pay.",
};
const DONE = { accept: "accepted", reject: "rejected", unpaid: "rejected" };
const DECIDERS = { rule: "as blank or copied", import: "before import", owner: "by you" };

let queue = null; // With none, the page shows the one rewrite that its address names.
let row = null;
let replay = null;
let pending = null;
const given = []; // The answers given in this queue, for Undo.

const statePath = () => `/review/state?${queue ? `queue=${queue}` : `id=${location.hash.slice(1)}`}`;

/** Show what a request gives. Of two calls, the later one counts. */
async function update(path, body, then = () => {}) {
  const call = (pending = Symbol());
  if (body) byId("saved").textContent = "Saving… Keys do nothing until that is done.";
  let state = null;
  let problem = "";
  try {
    state = await request(path, body, TIMEOUT_MS);
    then(state);
  } catch (error) {
    problem = (body && error.status !== 409 ? "This may not have been saved. " : "") + error.message;
    if (error.status === 409) state = await request(statePath(), undefined, TIMEOUT_MS).catch(() => null);
  }
  if (call !== pending) return;
  pending = null;
  byId("problem").textContent = problem;
  if (state) show(state);
  else byId("saved").textContent = "";
}

function show(state) {
  row = state.row;
  replay?.stop();
  for (const [name, size] of Object.entries(state.sizes)) {
    byId(`tab-${name}`).querySelector(".count").textContent = size.toLocaleString("en");
  }
  byId("asking").hidden = !row;
  byId("empty").hidden = Boolean(row) || Boolean(pending);
  for (const id of Object.keys(DONE)) byId(id).disabled = !row;
  byId("undo").disabled = !given.length;
  const last = given.length ? `Saved. You ${DONE[given.at(-1).answer]} the last one.` : "";
  byId("saved").textContent = `${last} ${state.pay_note ?? ""}`.trim();
  if (row) showRow();
}

function showRow() {
  const showSide = (side) => showText(byId(side), row[side], row.verdict ? evidenceSpans(row.verdict, side) : []);
  showSide("source");
  byId("replay").hidden = !row.log.length;
  const parts = { text: byId("candidate"), label: byId("showing"), slider: byId("moment") };
  const showFinal = () => {
    showSide("candidate");
    showDifferences();
  };
  replay = replayer(row.log, showFinal, parts);

  const aids = {
    "Length ratio": row.length_ratio?.toFixed(2),
    "1-gram similarity": row.cosine_1gram?.toFixed(2),
    "5-gram": row.cosine_5gram?.toFixed(2),
    "10-gram": row.cosine_10gram?.toFixed(2),
    "Work time": row.work_seconds && clock(row.work_seconds),
    Keystrokes: row.keystrokes,
    Edits: row.edits,
    Pastes: row.blocked_pastes ? `${row.pastes}, ${row.blocked_pastes} blocked` : row.pastes,
  };
  byId("aids").replaceChildren(
    ...Object.entries(aids).map(([name, value]) =>
      element("div", {}, element("dt", {}, name), element("dd", {}, `${value ?? "–"}`)),
    ),
  );
  byId("flags").textContent = row.flags.join(" ");
  byId("verdict").hidden = !row.verdict;
  byId("verdict").replaceChildren();
  if (row.verdict) showVerdict(byId("verdict"), row.verdict);
  byId("whose").hidden = !row.worker;
  Object.assign(byId("worker"), { textContent: row.worker ?? "", href: `/workers/${row.worker}` });
  const by = DECIDERS[row.decided_by] ?? `by the ${row.decided_by}`;
  const undecided = row.decision === "withdrawn" ? "They have withdrawn it." : "It is not decided yet.";
  const standing = row.decided_by ? `It is ${DONE[row.decision]} ${by}.` : undecided;
  byId("standing").textContent = row.worker ? `rewrote this from ${row.origin}. ${standing}` : "";
  if (byId("asking").getBoundingClientRect().top < 0) byId("asking").scrollIntoView();
}

function showDifferences() {
  underlineDifferences([byId("source"), byId("candidate")], byId("differences").checked);
}

function openPage() {
  const wanted = location.hash.slice(1);
  const isOne = /^\d+$/.test(wanted);
  queue = isOne ? null : Object.hasOwn(ABOUT, wanted) ? wanted : byId("queues").dataset.first;
  given.length = 0;
  for (const tab of document.querySelectorAll(".tabs a")) {
    if (tab.hash === `#${queue}`) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
  }
  byId("about").textContent = ABOUT[queue] ?? "Your answer replaces any earlier decision on this rewrite.";
  update(statePath());
  show({ sizes: {}, row: null });
}

// A second click, or a key pressed while the last is being saved, was meant for what is gone.
const ifReady = (action) => (event) => event.detail < 2 && !pending && action();

for (const answer of Object.keys(DONE)) {
  byId(answer).onclick = ifReady(() =>
    update("/review/answers", { id: row.id, fingerprint: row.fingerprint, answer, queue }, ({ review }) =>
      given.push({ review, answer }),
    ),
  );
}
byId("undo").onclick = ifReady(() =>
  update(`/review/answers/${given.at(-1).review}/undo${queue ? `?queue=${queue}` : ""}`, {}, () => given.pop()),
);
byId("play").onclick = () => replay?.toggle();
byId("differences").onchange = showDifferences;

shortcuts(KEYS);
addEventListener("hashchange", openPage);
openPage();
