// The checklist page: taps, typing and keys go to the rows, and colleagues' changes come in.
import * as outbox from "../common/outbox.js";
import { keepForOffline, keepRows } from "./checklist-offline.js";
import { openRaisingForm } from "./checklist-raising.js";
import { list, rowOf, rows } from "./checklist-rows.js";

const REFRESH_EVERY = 4000; // milliseconds
const TYPING_PAUSE = 800;

// The outbox
const idsOfUnsentRows = () => new Set(outbox.entries().map((entry) => entry.anchor));
let wereUnsent = idsOfUnsentRows();
outbox.events.addEventListener("change", () => {
  const areUnsent = idsOfUnsentRows();
  for (const id of new Set([...wereUnsent, ...areUnsent])) rows.get(id)?.show();
  wereUnsent = areUnsent;
});
outbox.events.addEventListener("sent", ({ detail: { entry, reply } }) => {
  const row = rows.get(entry.anchor);
  if (!row) return;
  if (!entry.file) row.learn(reply);
  if ("notes" in entry.fields) row.seenNotes = reply.notes;
  if (reply.finding) row.showFinding(reply.finding);
  row.isAcknowledged = true;
  if ("verdict" in entry.fields) refresh();
  keepRows();
});

// Verdicts. A second tap is as often meant to confirm as to undo, so it only offers to clear the verdict.
const clearButton = document.getElementById("clear").content.firstElementChild;

function giveVerdict(row, verdict) {
  if (!row.element.querySelector(".verdicts button:enabled")) return;
  if (verdict === row.current("verdict")) {
    if (verdict) row.element.querySelector("output").before(clearButton);
    return;
  }
  if (clearButton === document.activeElement) row.element.focus();
  clearButton.remove();
  row.change("verdict", verdict);
  outbox.flush();
}

list.addEventListener("click", ({ target }) => {
  const verdictButton = target.closest(".verdicts button");
  if (verdictButton) giveVerdict(rowOf(target), verdictButton.value);
  else if (target === clearButton) giveVerdict(rowOf(target), "");
  else if (target.matches(".raise")) openRaisingForm(rowOf(target));
});

// Notes
let typingTimer;
for (const type of ["input", "compositionend", "focusout"]) {
  list.addEventListener(type, (event) => {
    const row = rowOf(event.target);
    if (!row || event.target !== row.box) return;
    row.show(); // at once no longer "Saved", whatever happens next
    if (!event.isComposing && row.box.value !== row.knownText) row.readBox();
    clearTimeout(typingTimer);
    typingTimer = setTimeout(outbox.flush, type === "focusout" ? 0 : TYPING_PAUSE);
  });
}

// Keys
document.addEventListener("keydown", (event) => {
  const row = rowOf(event.target);
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") row?.element.focus();
  if (event.target.matches("input, textarea, select, form *")) return;
  const key = event.key.toLowerCase();
  if (key === "j" || key === "k") {
    const all = [...rows.values()];
    all[all.indexOf(row) + (key === "j" ? 1 : -1)]?.element.focus();
  } else if (row && key === "n") {
    event.preventDefault();
    row.box?.focus();
  } else if (row && /^[0-4]$/.test(key)) {
    const verdicts = ["", ...[...row.element.querySelectorAll(".verdicts button")].map((button) => button.value)];
    if (key in verdicts) giveVerdict(row, verdicts[key]);
  }
});

// Colleagues' changes
const outdated = document.getElementById("outdated");
outdated.querySelector("button").onclick = () => location.reload();

async function refresh() {
  if (document.hidden) return;
  const query = new URLSearchParams(location.search);
  query.set("cursor", list.dataset.cursor);
  const response = await fetch(`${list.dataset.live}?${query}`, { headers: { Accept: "application/json" } }).catch(() => null);
  const news = await response?.json().catch(() => null);
  if (response?.status === 401) outdated.hidden = false;
  if (!news?.rows) return;
  outdated.hidden = news.state === list.dataset.state;
  list.dataset.cursor = news.cursor;
  document.getElementById("progress")?.setAttribute("value", news.tally.audited);
  document.getElementById("audited")?.replaceChildren(news.tally.audited);
  for (const state of news.rows) {
    const row = rows.get(`row-${state.id}`);
    if (!row) continue;
    const files = row.element.querySelector(".files");
    if (!files.contains(document.activeElement)) files.innerHTML = state.files;
    row.learn(state);
    row.show();
    row.renewConflict();
  }
  if (news.rows.length) keepRows();
}

for (const row of rows.values()) {
  if (row.box && row.box.value !== row.knownText) row.readBox(); // typed before this script had loaded
  else if (row.server.verdict || wereUnsent.has(row.element.id)) row.show();
}
setInterval(refresh, REFRESH_EVERY);
keepForOffline();
