// Pages that are kept in the browser to be opened without a connection. Browsers allow that only over HTTPS.
// They belong to one person, and go as soon as a page is shown to anyone else, the sign-in page included.

const CACHE = "ems-offline"; // also named in the service worker
const OWNER = "ems-offline-owner";

export const canKeepPages = "serviceWorker" in navigator && "caches" in window;

export async function forgetPagesOfOthers() {
  const user = document.body.dataset.user;
  if (!canKeepPages || localStorage.getItem(OWNER) === user) return;
  await caches.delete(CACHE);
  localStorage.setItem(OWNER, user);
}

export async function keptPages() {
  await forgetPagesOfOthers();
  return caches.open(CACHE);
}
