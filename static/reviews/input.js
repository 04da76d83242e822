// The links to the previous and the next input first save what has been typed.
const text = document.getElementById("id_text");
const isRefused = document.querySelector("form .notice.error") !== null; // the box then holds unsaved text

function saveBeforeFollowing(link, button) {
  if (!link) return;
  link.addEventListener("click", (event) => {
    if (text.value === text.defaultValue && !isRefused) return;
    event.preventDefault();
    button.click();
  });
}

saveBeforeFollowing(document.querySelector("main a[rel=prev]"), text.form.querySelector("button[name=previous]"));
saveBeforeFollowing(document.querySelector("main a[rel=next]"), text.form.querySelector("button.primary"));
