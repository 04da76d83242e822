// A row shows what the server holds, overlaid with this browser's unsent changes. Each change names the value it
// replaces, so the server can refuse one that would overwrite someone else's.
import * as outbox from "../common/outbox.js";

const list = document.getElementById("rows");
const rows = [...list.querySelectorAll(".row")];
const stored = new Map(rows.map((row) => [row.id, { version: +row.dataset.version, verdict: row.dataset.verdict, notes: row.querySelector("textarea")?.defaultValue }]));
const acknowledged = new Set();
const address = (template, row) => template.replace("/0/", `/${row.id.slice(4)}/`);
const pendingOn = (row, field) => outbox.entries().filter((entry) => entry.anchor === row.id && (!field || field in entry.fields));
let typingTimer;
let composing; // the notes that an input method is at work in: writing to them would break its candidate

function current(row, field) {
  return pendingOn(row, field).at(-1)?.fields[field] ?? stored.get(row.id)[field];
}

function change(row, field, value) {
  const last = pendingOn(row, field).at(-1);
  const label = field === "notes" ? value : verdictName(value);
  // One that has been sent may have arrived, so it is left as it is and followed by another.
  if (last && (!last.tried || last.problem)) return outbox.put({ ...last, label, fields: { ...last.fields, [field]: value } });
  const fields = { [field]: value, [`seen_${field}`]: current(row, field) };
  outbox.add({ lane: `${row.id} ${field}`, url: address(list.dataset.save, row), anchor: row.id, fields, label });
}

function verdictName(value) {
  return list.querySelector(`.verdicts [value="${value}"]`)?.textContent ?? "—";
}

function show(row) {
  const pending = pendingOn(row);
  row.dataset.verdict = current(row, "verdict");
  for (const button of row.querySelectorAll(".verdicts button")) button.ariaPressed = String(button.value === row.dataset.verdict);
  const notes = row.querySelector("textarea");
  if (notes && notes !== composing && notes.value !== current(row, "notes")) notes.value = current(row, "notes");
  if (notes) notes.placeholder = row.dataset.verdict && !row.querySelector(".file") ? list.dataset.wanted : notes.ariaLabel;
  const state = pending.some((entry) => entry.problem) ? "refused" : pending.length ? "saving" : acknowledged.has(row.id) ? "saved" : "";
  Object.assign(row.querySelector("output"), { className: state, textContent: list.dataset[state] ?? "" });
  showConflict(row, pending.find((entry) => entry.problem?.theirs));
}

function showConflict(row, entry) {
  if (!entry) return row.querySelector(".conflict")?.remove();
  if (!row.querySelector(".conflict")) row.append(document.getElementById("conflict").content.cloneNode(true));
  const field = "notes" in entry.fields ? "notes" : "verdict";
  const [theirs, yours] = [entry.problem.theirs[field], current(row, field)];
  const panel = row.querySelector(".conflict");
  panel.querySelector("[data-by]").textContent = entry.problem.by;
  panel.querySelector("[data-theirs]").textContent = field === "notes" ? theirs : verdictName(theirs);
  panel.querySelector("[data-yours]").textContent = field === "notes" ? yours : verdictName(yours);
  panel.querySelector("[data-keep=both]").hidden = field !== "notes";
  panel.onclick = ({ target }) => {
    const kept = { theirs, yours, both: `${theirs}\n${yours}` }[target.dataset.keep];
    if (kept === undefined) return;
    row.focus(); // the button is about to go
    stored.set(row.id, { ...stored.get(row.id), [field]: theirs });
    pendingOn(row, field).forEach(outbox.remove);
    if (kept !== theirs) change(row, field, kept);
    outbox.flush();
  };
}

function learn(state) {
  const id = `row-${state.id}`;
  if (state.version >= stored.get(id)?.version) stored.set(id, state);
}

let unsettled = new Set();
outbox.events.addEventListener("change", () => {
  const pending = new Set(outbox.entries().map((entry) => entry.anchor));
  for (const row of rows) if (pending.has(row.id) || unsettled.has(row.id)) show(row);
  unsettled = pending;
});
outbox.events.addEventListener("sent", ({ detail: { entry, reply } }) => {
  if (!stored.has(entry.anchor)) return;
  // The reply may also hold a colleague's notes, which this person has not seen yet.
  const field = "notes" in entry.fields ? "notes" : "verdict";
  learn({ ...stored.get(entry.anchor), id: reply.id, version: reply.version, [field]: reply[field] });
  acknowledged.add(entry.anchor);
  if ("verdict" in entry.fields) refresh();
});

// A second tap is as often meant to confirm as to undo, so it only offers to clear the verdict.
const clear = document.getElementById("clear").content.firstElementChild;

function give(row, verdict) {
  if (verdict === undefined || !row.querySelector(".verdicts")) return;
  if (verdict === current(row, "verdict")) return verdict && row.querySelector("output").before(clear);
  if (clear === document.activeElement) row.focus();
  clear.remove();
  change(row, "verdict", verdict);
  outbox.flush();
}

list.addEventListener("click", ({ target }) => {
  const row = target.closest(".row");
  give(row, target === clear ? "" : target.closest(".verdicts button")?.value);
  if (target.matches(".raise")) raiseWhenSent(row);
});

// The finding carries the row's notes and photos over, so they must have arrived first.
function raiseWhenSent(row) {
  const upload = row.querySelector("[data-upload]").dataset.upload;
  const waiting = outbox.entries().filter((entry) => entry.anchor === row.id || entry.url === upload);
  row.ariaBusy = waiting.length && !waiting.some((entry) => entry.problem) ? "true" : null;
  if (row.ariaBusy) return outbox.flush(), setTimeout(() => raiseWhenSent(row), 200);
  if (!waiting.length) location.assign(address(list.dataset.raise, row));
}

list.addEventListener("typed", ({ target }) => {
  const row = target.closest(".row");
  composing = null;
  if (target.value !== current(row, "notes")) change(row, "notes", target.value);
  clearTimeout(typingTimer);
  typingTimer = setTimeout(outbox.flush, 800);
});
list.addEventListener("compositionstart", ({ target }) => (composing = target));
list.addEventListener("focusout", outbox.flush);

document.addEventListener("keydown", (event) => {
  const row = event.target.closest(".row");
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") row?.focus();
  if (event.target.matches("input, textarea, select")) return;
  const key = event.key.toLowerCase();
  if (key === "j" || key === "k") rows[rows.indexOf(row) + (key === "j" ? 1 : -1)]?.focus();
  else if (row && key === "n") row.querySelector("textarea")?.focus(), event.preventDefault();
  else if (row && /^[1-4]$/.test(key)) give(row, row.querySelectorAll(".verdicts button")[key - 1]?.value);
  else if (row && key === "0") give(row, "");
});

const outdated = document.getElementById("outdated");
outdated.querySelector("button").onclick = () => location.reload();

async function refresh() {
  if (document.hidden) return;
  const query = new URLSearchParams(location.search);
  query.set("cursor", list.dataset.cursor);
  const response = await fetch(`${list.dataset.live}?${query}`, { headers: { Accept: "application/json" } }).catch(() => null);
  const news = await response?.json().catch(() => null);
  outdated.hidden = news?.rows ? news.state === list.dataset.state : outdated.hidden && response?.status !== 401;
  if (!news?.rows) return;
  list.dataset.cursor = news.cursor;
  document.getElementById("progress")?.setAttribute("value", news.tally.audited);
  document.getElementById("audited")?.replaceChildren(news.tally.audited);
  for (const state of news.rows) {
    const row = document.getElementById(`row-${state.id}`);
    if (!row) continue;
    const files = row.querySelector(".files");
    if (!files.contains(document.activeElement)) files.innerHTML = state.files;
    // Never change the text under someone's cursor: their next keystroke meets the conflict instead.
    if (document.activeElement !== row.querySelector("textarea")) learn(state), show(row);
  }
}

for (const row of rows) if (row.dataset.verdict || pendingOn(row).length) show(row);
setInterval(refresh, 4000);
