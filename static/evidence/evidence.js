// Files picked, photographed, pasted or dropped on a [data-upload] go through the outbox.
import * as outbox from "../common/outbox.js";

const LARGEST = 100 * 2 ** 20; // past this the server refuses by size, so only enough to show that is kept

async function upload(holder, files) {
  const url = holder.dataset.upload;
  for (const file of files) {
    const kept = file.size > LARGEST ? new File([file.slice(0, LARGEST + 1)], file.name) : file;
    await outbox.add({ lane: `${url} ${Math.random()}`, url, fields: {}, label: file.name }, kept);
    outbox.flush();
  }
}

function holderNear(element) {
  const all = document.querySelectorAll("[data-upload]");
  return element.closest?.(":is(article, .card):has([data-upload])")?.querySelector("[data-upload]") ?? (all.length === 1 ? all[0] : null);
}

const picker = Object.assign(document.createElement("input"), { type: "file", hidden: true });
document.body.append(picker);
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-pick]");
  if (!button) return;
  const camera = button.dataset.pick === "camera";
  Object.assign(picker, { value: "", multiple: !camera, accept: camera ? "image/*" : "" });
  camera ? picker.setAttribute("capture", "environment") : picker.removeAttribute("capture");
  picker.onchange = () => upload(button.closest("[data-upload]"), [...picker.files]);
  picker.click();
});

for (const type of ["paste", "dragover", "drop"]) {
  document.addEventListener(type, (event) => {
    const data = event.clipboardData ?? event.dataTransfer;
    const holder = data.types.includes("Files") && holderNear(event.target);
    // Cells copied from a spreadsheet come as a picture too; in a text box, the text is what is meant.
    if (!holder || (type === "paste" && data.types.includes("text/plain") && event.target.matches("textarea, input"))) return;
    event.preventDefault();
    if (type !== "dragover") upload(holder, [...data.files]);
  });
}

// A form may finish the record that files are still on their way to, so it waits for them.
document.addEventListener("submit", (event) => {
  const onTheirWay = () => outbox.entries().some((entry) => holderOf(entry) && !entry.problem);
  if (!event.target.matches(".form") || !onTheirWay()) return;
  event.preventDefault();
  event.target.ariaBusy = "true";
  const timer = setInterval(() => {
    if (onTheirWay()) return;
    clearInterval(timer);
    event.target.ariaBusy = null;
    event.target.requestSubmit(event.submitter);
  }, 200);
}, true);

const holderOf = (entry) => entry.file && document.querySelector(`[data-upload="${entry.url}"]`);

outbox.events.addEventListener("sent", ({ detail: { entry, reply } }) => {
  const files = holderOf(entry)?.querySelector(".files");
  if (files) files.innerHTML = reply.files;
});

outbox.events.addEventListener("change", () => {
  const waiting = new Map(outbox.entries().filter(holderOf).map((entry) => [`waiting-${entry.id}`, entry]));
  for (const chip of document.querySelectorAll(".file.waiting")) if (!waiting.delete(chip.id)) chip.remove();
  for (const [id, entry] of waiting) {
    const chip = Object.assign(document.createElement("span"), { id, className: "file waiting" });
    chip.append(Object.assign(document.createElement("span"), { textContent: `↑ ${entry.file}` }));
    holderOf(entry).querySelector(".files").after(chip);
  }
});
