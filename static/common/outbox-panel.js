// Says that work is waiting for a connection, and lists what the server has refused.
import * as outbox from "./outbox.js";

const panel = document.getElementById("outbox");
const retryAll = panel.querySelector("[value=retry-all]");
let listed = "";

const isConflict = (entry) => Boolean(entry.problem.theirs);
const refusedEntries = () => outbox.entries().filter((entry) => entry.problem);

// Where on this page an element is, as an entry of the outbox records it.
export function placeOf(element) {
  const named = element.closest("[data-place]");
  return { anchor: named?.id, place: named?.dataset.place ?? document.querySelector("h1").textContent.trim() };
}

function show() {
  const isWaiting = outbox.entries().length > 0 && outbox.connection !== "online";
  for (const line of panel.querySelectorAll("[data-when]")) line.hidden = !isWaiting || line.dataset.when !== outbox.connection;
  const refused = refusedEntries();
  panel.hidden = !isWaiting && !refused.length;
  retryAll.hidden = refused.filter((entry) => !isConflict(entry)).length < 2;
  if (listed === JSON.stringify(refused)) return; // drawing it again would close a list that is open
  listed = JSON.stringify(refused);
  panel.querySelector("ul").replaceChildren(...refused.filter(needsLine).map(lineFor));
}

// A row on this page with a conflict over both its notes and its verdict is listed once.
function needsLine(entry, _index, all) {
  const isSettledHere = (each) => isConflict(each) && document.getElementById(each.anchor);
  return !isSettledHere(entry) || entry === all.find((each) => isSettledHere(each) && each.anchor === entry.anchor);
}

function lineFor(entry) {
  const line = panel.querySelector("template").content.firstElementChild.cloneNode(true);
  const isOnThisPage = document.getElementById(entry.anchor);
  line.querySelector("a").href = `${isOnThisPage ? "" : entry.page}#${entry.anchor ?? ""}`;
  line.querySelector("a").textContent = entry.place ?? entry.page;
  line.querySelector("[data-cause]").textContent = entry.problem.error;
  line.querySelector("[data-label]").textContent = entry.label;
  if (isConflict(entry) && isOnThisPage) { // it is settled on its row
    line.querySelector("[data-label]").remove();
    line.querySelector(".actions").remove();
    return line;
  }
  line.querySelector("[value=retry]").onclick = () => outbox.retry(entry);
  line.querySelector("[value=discard]").onclick = () => {
    if (confirm(panel.dataset.discard)) outbox.remove(entry);
  };
  if (entry.file) offerRescue(line, entry);
  return line;
}

// A photo that the camera took for the page exists nowhere else.
function offerRescue(line, entry) {
  const save = line.querySelector("[value=save]");
  save.hidden = false;
  save.onclick = async () => {
    const href = URL.createObjectURL(await outbox.fileOf(entry));
    Object.assign(document.createElement("a"), { href, download: entry.file }).click();
  };
  const holders = [...document.querySelectorAll("[data-upload]")].filter((holder) => holder.dataset.upload !== entry.url);
  const move = line.querySelector("select");
  move.hidden = !holders.length;
  const options = holders.map((_holder, index) => new Option("", index));
  move.append(...options);
  // Named late, since the page's own script may not have named its rows yet.
  const nameOptions = () => options.forEach((option, index) => (option.text = placeOf(holders[index]).place));
  nameOptions();
  move.onfocus = move.onpointerdown = nameOptions;
  move.onchange = () => {
    const holder = holders[move.value];
    outbox.retry(entry, { url: holder.dataset.upload, page: location.pathname + location.search, ...placeOf(holder) });
  };
}

retryAll.onclick = () => {
  for (const entry of refusedEntries()) if (!isConflict(entry)) outbox.retry(entry);
};
outbox.events.addEventListener("change", show);
