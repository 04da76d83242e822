// The server stops for the restore, so a request that fails only means that it is not over yet.
async function reloadWhenRestored() {
  const answer = await fetch(location.href, { cache: "no-store" }).catch(() => null);
  const isOver = answer !== null && answer.status !== 202 && answer.status < 500;
  if (isOver) location.reload();
  else setTimeout(reloadWhenRestored, 1000);
}

reloadWhenRestored();
