// Tells how far the page has come. Changes moves whenever its text or elements do.
(selector) => {
  if (!globalThis.watcher) {
    globalThis.changes = performance.timeOrigin; // differs for each document
    globalThis.watcher = new MutationObserver(() => globalThis.changes++);
    globalThis.watcher.observe(document, { subtree: true, childList: true, characterData: true });
  }
  try {
    return {
      Parsed: document.readyState !== "loading",
      Found: selector === "" || document.querySelector(selector) !== null,
      Changes: globalThis.changes,
    };
  } catch {
    return { Invalid: true };
  }
}
