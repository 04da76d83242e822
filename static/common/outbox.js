// Work that the server has not acknowledged yet, kept in the browser until it has.
//
// An entry is { id, lane, url, fields, label, page }, plus `file` for an upload, `tried` once it has been sent, and
// `problem` once the server has refused it. Entries of one lane go in order. The server takes a repeat as done already,
// so an entry whose answer was lost is simply sent again. Texts are in localStorage and files in IndexedDB: plain-HTTP
// intranets get no service worker. Tabs share the store, so each sends its own entries, and another's only once that
// tab has left them alone for a while.

const user = document.body.dataset.user;
const PREFIX = `ems-outbox ${user} `;
const panel = document.getElementById("outbox");
const unstoredFiles = new Map(); // where IndexedDB is full or forbidden, a file lasts as long as the page
const REPLY = `ems-reply ${user}`;
const ABANDONED = 10000; // milliseconds
const tab = (sessionStorage.emsTab ??= String(Math.random()));
let link = "online";
let lastTime = 0;

export const events = new EventTarget();

export function entries() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys.sort().map((key) => JSON.parse(localStorage.getItem(key)));
}

export function put(entry) {
  localStorage.setItem(PREFIX + entry.id, JSON.stringify({ ...entry, tab, touched: Date.now() }));
  changed();
}

export function remove(entry) {
  localStorage.removeItem(PREFIX + entry.id);
  unstoredFiles.delete(entry.id);
  if (entry.file) files("readwrite", (store) => store.delete(entry.id)).catch(() => {});
  changed();
}

export async function add(values, file) {
  lastTime = Math.max(lastTime + 1, Date.now());
  const id = `${lastTime}-${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
  if (file) {
    // As bytes: a stored File can be a mere pointer to a camera's temporary file.
    const bytes = await file.arrayBuffer();
    await files("readwrite", (store) => store.put(bytes, id)).catch(() => unstoredFiles.set(id, bytes));
  }
  put({ id, page: location.pathname + location.search, file: file?.name, ...values });
}

export async function fileOf(entry) {
  return new Blob([unstoredFiles.get(entry.id) ?? (await files("readonly", (store) => store.get(entry.id))) ?? ""]);
}

function files(mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("ems-outbox");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", mode);
      const request = use(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  });
}

async function send(entry) {
  put({ ...entry, tried: true });
  const body = new FormData();
  for (const [name, value] of Object.entries(entry.fields)) body.append(name, value);
  if (entry.file) body.append("token", entry.id), body.append("file", await fileOf(entry), entry.file);
  const csrf = document.cookie.match(`\\b${document.body.dataset.csrfCookie}=(\\w+)`)?.[1]; // not the page's: signing in again changes it
  const headers = { Accept: "application/json", "X-CSRFToken": csrf, "Ems-User": user };
  const response = await fetch(entry.url, { method: "POST", body, headers, signal: AbortSignal.timeout?.(entry.file ? 600000 : 20000) });
  if (response.status === 401 || !csrf) return "signed-out";
  if (response.status > 500) return "offline"; // a proxy without its server
  if (response.ok) {
    const reply = await response.json(); // a Wi-Fi sign-in page is not an acknowledgement, and throws here
    localStorage.setItem(REPLY, JSON.stringify({ entry, reply })); // other tabs hear of it before the entry goes
    events.dispatchEvent(new CustomEvent("sent", { detail: { entry, reply } }));
    remove(entry);
    localStorage.removeItem(REPLY);
  } else {
    const problem = await response.json().catch(() => ({ error: document.body.dataset.failed }));
    put({ ...entry, tried: true, problem });
  }
  return "online";
}

// Texts and files have a sender each, so a slow photo does not hold up a verdict.
function sender(wanted) {
  let busy = false;
  const ours = (entry) => entry.tab === tab || Math.abs(Date.now() - entry.touched) > ABANDONED;
  const next = () => entries().find((entry, index, all) => wanted(entry) && ours(entry) && !entry.problem && all.findIndex((other) => other.lane === entry.lane) === index);
  return async () => {
    if (busy) return;
    busy = true;
    for (let entry; (entry = next()); ) {
      link = await send(entry).catch(() => "offline");
      if (link !== "online") break;
    }
    busy = false;
    changed();
  };
}
const senders = [sender((entry) => !entry.file), sender((entry) => entry.file)];
export const flush = () => senders.forEach((run) => run());

let listed = "";
function changed() {
  const all = entries();
  // A conflict is settled on its row; elsewhere it is listed here with a link.
  const refused = all.filter((entry) => entry.problem && !(entry.problem.theirs && document.getElementById(entry.anchor)));
  for (const line of panel.querySelectorAll("[data-when]")) line.hidden = !all.length || line.dataset.when !== link;
  panel.hidden = !refused.length && (!all.length || link === "online");
  if (listed !== (listed = JSON.stringify(refused))) panel.querySelector("ul").replaceChildren(...refused.map(refusedLine));
  events.dispatchEvent(new Event("change"));
}

function refusedLine(entry) {
  const line = panel.querySelector("template").content.firstElementChild.cloneNode(true);
  Object.assign(line.querySelector("a"), { href: `${entry.page}#${entry.anchor ?? ""}`, textContent: entry.problem.error });
  line.querySelector("p").textContent = entry.label;
  line.querySelector("[value=discard]").onclick = () => remove(entry);
  line.querySelector("[value=retry]").onclick = () => (put({ ...entry, problem: undefined }), flush());
  return line;
}

addEventListener("online", flush);
addEventListener("storage", ({ key, newValue }) => {
  if (key === REPLY && newValue) events.dispatchEvent(new CustomEvent("sent", { detail: JSON.parse(newValue) }));
  changed();
});
addEventListener("beforeunload", (event) => unstoredFiles.size && event.preventDefault());
setInterval(flush, 3000);
setTimeout(flush);
