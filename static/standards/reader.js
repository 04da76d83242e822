const onPhone = matchMedia("(max-width: 52rem)").matches;

if (onPhone) document.querySelector("[data-closed-on-phones]")?.removeAttribute("open");
const tree = document.querySelector(".tree");
const current = tree?.querySelector("[aria-current]");
if (current) tree.scrollTop = current.offsetTop - tree.clientHeight / 2;

// Bring the highlighted clause into view; on a phone, with the margins of the paper cut off.
function showClause(zoom = 1) {
  const sheet = document.querySelector(".sheet");
  if (!sheet) return;
  const paper = sheet.firstElementChild;
  const regions = [...sheet.querySelectorAll("rect")].map((rect) => rect.getBBox());
  const chosen = sheet.querySelector(".chosen")?.getBBox();
  const column = regions.filter((box) => !chosen || (box.x < chosen.x + chosen.width && chosen.x < box.x + box.width));
  const left = column.length ? Math.min(...column.map((box) => box.x)) - 1 : 0;
  const right = column.length ? Math.max(...column.map((box) => box.x + box.width)) + 1 : 100;
  paper.style.width = `${zoom * (onPhone ? 10000 / Math.max(right - left, 40) : 100)}%`;
  sheet.scrollLeft = (paper.clientWidth * left) / 100;
  if (chosen) sheet.scrollTop = (paper.clientHeight * chosen.y) / 100 - sheet.clientHeight / 4;
}
showClause();

document.querySelector("[data-zoom]")?.addEventListener("click", ({ target }) => {
  target.ariaPressed = String(target.ariaPressed !== "true");
  showClause(target.ariaPressed === "true" ? 1.8 : 1);
});

document.querySelector("[data-split]")?.addEventListener("click", () => {
  const { kept, number, body } = document.querySelector("form.form").elements;
  const [, opening = "", rest] = kept.value.slice(kept.selectionStart).match(/^\s*([A-Z\d]{1,2}(?:\.\d+)+|第.{1,8}?条)?\s*(.*)$/s);
  kept.value = kept.value.slice(0, kept.selectionStart).trimEnd();
  body.value = [rest, body.value].filter(Boolean).join("\n");
  number.value ||= opening;
  number.focus();
});
