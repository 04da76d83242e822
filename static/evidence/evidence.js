// Files picked, photographed, pasted or dropped on a [data-upload] go through the outbox.
import * as outbox from "../common/outbox.js";
import { placeOf } from "../common/outbox-panel.js";

const LARGEST = 100 * 2 ** 20; // past this the server refuses by size, so only enough to show that is kept

const holderOf = (entry) => entry.file && document.querySelector(`[data-upload="${entry.url}"]`);

async function upload(holder, files) {
  const url = holder.dataset.upload;
  for (const file of files) {
    const kept = file.size > LARGEST ? new File([file.slice(0, LARGEST + 1)], file.name) : file;
    await outbox.addFile({ lane: `${url} ${Math.random()}`, url, fields: {}, label: file.name, ...placeOf(holder) }, kept);
    outbox.flush();
  }
}

// The holder in the same row or card, or else the page's only one.
function holderNear(element) {
  const all = document.querySelectorAll("[data-upload]");
  return element.closest?.("article, .card")?.querySelector("[data-upload]") ?? (all.length === 1 ? all[0] : null);
}

const picker = Object.assign(document.createElement("input"), { type: "file", hidden: true });
document.body.append(picker);
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-pick]");
  if (!button) return;
  const isCamera = button.dataset.pick === "camera";
  Object.assign(picker, { value: "", multiple: !isCamera, accept: isCamera ? "image/*" : "" });
  if (isCamera) picker.setAttribute("capture", "environment");
  else picker.removeAttribute("capture");
  picker.onchange = () => upload(button.closest("[data-upload]"), [...picker.files]);
  picker.click();
});

for (const type of ["paste", "dragover", "drop"]) {
  document.addEventListener(type, (event) => {
    const data = event.clipboardData ?? event.dataTransfer;
    const holder = data.types.includes("Files") && holderNear(event.target);
    // Cells copied from a spreadsheet come as a picture too; in a text box, the text is what is meant.
    const isPastedText = type === "paste" && data.types.includes("text/plain") && event.target.matches("textarea, input");
    if (!holder || isPastedText) return;
    event.preventDefault();
    if (type !== "dragover") upload(holder, [...data.files]);
  });
}

// A form may finish the record that files are still on their way to, so its buttons wait for them.
const areFilesOnTheirWay = () => outbox.entries().some((entry) => holderOf(entry) && !entry.problem);

document.addEventListener("click", (event) => {
  const button = event.target.closest("form.form button");
  if (button?.type !== "submit" || !areFilesOnTheirWay()) return;
  event.preventDefault();
  if (button.form.hasAttribute("aria-busy")) return;
  button.form.setAttribute("aria-busy", "true");
  const timer = setInterval(() => {
    if (areFilesOnTheirWay()) return;
    clearInterval(timer);
    button.form.removeAttribute("aria-busy");
    button.click();
  }, 200);
}, true);

outbox.events.addEventListener("sent", ({ detail: { entry, reply } }) => {
  const holder = holderOf(entry);
  if (holder) holder.querySelector(".files").innerHTML = reply.files;
});

// A dashed chip stands for each file that the server does not have yet.
outbox.events.addEventListener("change", () => {
  for (const chip of document.querySelectorAll(".file.waiting")) chip.remove();
  for (const entry of outbox.entries().filter(holderOf)) {
    const chip = Object.assign(document.createElement("span"), { className: "file waiting" });
    chip.append(Object.assign(document.createElement("span"), { textContent: `↑ ${entry.file}` }));
    holderOf(entry).querySelector(".files").after(chip);
  }
});
