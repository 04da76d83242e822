// A script that fails must say so, or a person goes on typing into a page that no longer saves.
// Written in old syntax, so that it also runs in a browser that is too old for the other scripts.
(function () {
  function showFailure() {
    document.getElementById("script-failed").hidden = false;
  }
  // In the capturing phase, this also hears of a script that could not be loaded.
  window.addEventListener("error", function (event) {
    // A browser's own additions and its extensions give only "Script error.", with no error.
    if (event.error || event.target.tagName === "SCRIPT") showFailure();
  }, true);
  window.addEventListener("unhandledrejection", function (event) {
    if (event.reason instanceof Error) showFailure(); // htmx rejects without an error when it drops a request
  });
})();
