// A row shows what the server holds, overlaid with this browser's unsent changes. Each change names the value it
// replaces, so the server can refuse one that would overwrite someone else's.
import * as outbox from "../common/outbox.js";
import { placeOf } from "../common/outbox-panel.js";

export const list = document.getElementById("rows");

export class Row {
  constructor(element) {
    this.element = element;
    this.id = Number(element.id.replace("row-", ""));
    this.box = element.querySelector("textarea");
    this.server = { version: Number(element.dataset.version), verdict: element.dataset.verdict, notes: this.box?.defaultValue };
    this.seenNotes = this.server.notes; // falls behind the server's while the cursor is in the box
    this.knownText = this.server.notes; // what the box held when it was last read or written
    this.isAcknowledged = false;
    const heading = element.closest(".group").querySelector("h2").textContent;
    const question = element.querySelector(".text").textContent;
    element.dataset.place = `${element.closest(".group").dataset.department} ${heading} · ${shortened(question)}`.trim();
  }

  // From an address that has 0 in place of the row's id.
  address(template) {
    return template.replace("/0/", `/${this.id}/`);
  }

  unsent(field) {
    return outbox.entries().filter((entry) => entry.anchor === this.element.id && (!field || field in entry.fields));
  }

  current(field) {
    const last = this.unsent(field).pop();
    if (last) return last.fields[field];
    return field === "notes" ? this.seenNotes : this.server.verdict;
  }

  change(field, value, seen = this.current(field)) {
    const last = this.unsent(field).pop();
    const label = field === "notes" ? value : verdictName(value);
    // One that has been sent may have arrived, so it is left as it is and followed by another.
    if (last && (!last.tried || last.problem)) {
      const problem = last.problem?.theirs ? last.problem : undefined; // any other refusal was of the old value
      outbox.put({ ...last, label, problem, tried: false, fields: { ...last.fields, [field]: value } });
    } else {
      const fields = { [field]: value, [`seen_${field}`]: seen };
      outbox.add({ lane: `${this.element.id} ${field}`, url: this.address(list.dataset.save), fields, label, ...placeOf(this.element) });
    }
  }

  readBox() {
    const text = this.box.value;
    if (text !== this.current("notes")) this.change("notes", text);
    this.knownText = text; // only now that it is kept
    this.show();
  }

  learn({ version, verdict, notes }) {
    if (version >= this.server.version) this.server = { version, verdict, notes };
  }

  show() {
    const unsent = this.unsent();
    const conflict = unsent.find((entry) => entry.problem?.theirs);
    if (conflict) this.learn(conflict.problem.theirs);
    const verdict = this.current("verdict");
    this.element.dataset.verdict = verdict;
    this.element.classList.toggle("raising", this.unsent("fact").some((entry) => !entry.problem));
    for (const button of this.element.querySelectorAll(".verdicts button")) {
      button.setAttribute("aria-pressed", button.value === verdict);
      button.disabled = this.element.matches(".raising, .raised") || Boolean(this.element.querySelector("form"));
    }
    if (this.box) this.showNotes();
    const status = this.status(unsent);
    Object.assign(this.element.querySelector("output"), { className: status, textContent: list.dataset[status] ?? "" });
    this.showConflict(conflict);
  }

  showNotes() {
    // Text that has not been read yet, as while an input method composes, is never written over.
    if (this.box.value !== this.knownText) return;
    // Nor is a colleague's text put under the cursor: the next keystroke meets the conflict instead.
    if (document.activeElement !== this.box) this.seenNotes = this.server.notes;
    this.knownText = this.current("notes");
    if (this.box.value !== this.knownText) this.box.value = this.knownText;
    const needsSupport = this.element.dataset.verdict && !this.element.querySelector(".file");
    this.box.placeholder = needsSupport ? list.dataset.wanted : this.box.getAttribute("aria-label");
  }

  status(unsent) {
    if (unsent.some((entry) => entry.problem)) return "refused";
    if (unsent.length || (this.box && this.box.value !== this.knownText)) return "saving";
    const isAsOnServer = !this.box || this.box.value === this.server.notes;
    return this.isAcknowledged && isAsOnServer ? "saved" : "";
  }

  showConflict(entry) {
    let panel = this.element.querySelector(".conflict");
    if (!entry) return panel?.remove();
    panel ??= this.element.appendChild(document.getElementById("conflict").content.firstElementChild.cloneNode(true));
    const field = "notes" in entry.fields ? "notes" : "verdict";
    const inWords = (value) => (field === "notes" ? value : verdictName(value));
    panel.querySelector("[data-by]").textContent = entry.problem.by;
    panel.querySelector("[data-theirs]").textContent = inWords(entry.problem.theirs[field]);
    panel.querySelector("[data-yours]").textContent = inWords(this.current(field));
    panel.querySelector("[data-keep=both]").hidden = field !== "notes";
    panel.onclick = ({ target }) => {
      if (target.dataset.keep) this.settle(field, entry.problem.theirs[field], target.dataset.keep);
    };
  }

  settle(field, theirs, keep) {
    const yours = this.current(field);
    this.element.focus(); // the button is about to go
    for (const entry of this.unsent(field)) outbox.remove(entry);
    if (keep !== "theirs") {
      this.change(field, keep === "both" ? `${theirs}\n${yours}` : yours, theirs);
    }
    outbox.flush();
  }

  // A conflict shows their value as it was then. Asking again brings the present one, with its author.
  renewConflict() {
    for (const entry of this.unsent().filter((each) => each.problem?.theirs)) {
      const field = "notes" in entry.fields ? "notes" : "verdict";
      if (entry.problem.theirs[field] !== this.server[field]) outbox.retry(entry);
    }
  }

  showFinding({ number, url }) {
    this.finding = { number, url };
    this.element.classList.add("raised");
    const link = Object.assign(document.createElement("a"), { className: "button small", href: url, textContent: number });
    this.element.querySelector(".raise")?.replaceWith(link);
  }
}

function shortened(text) {
  return text.length > 24 ? `${text.slice(0, 24)}…` : text;
}

function verdictName(value) {
  return list.querySelector(`.verdicts [value="${value}"]`)?.textContent ?? "—";
}

export const rows = new Map([...list.querySelectorAll(".row")].map((element) => [element.id, new Row(element)]));
export const rowOf = (element) => rows.get(element.closest(".row")?.id);
