// Tells how far the page has come. Changes moves whenever its text or elements do.
(selector) => {
  if (!globalThis.watcher) {
    globalThis.changes = performance.timeOrigin; // differs for each document
    globalThis.watcher = new MutationObserver(() => globalThis.changes++);
    globalThis.watcher.observe(document, { subtree: true, childList: true, characterData: true });
  }
  try {
    const found = selector === "" || document.querySelector(selector) !== null;
    return {
      Parsed: document.readyState !== "loading",
      Found: found,
      AsksPassword: found && [...document.querySelectorAll("input[type=password]")].some((input) => input.checkVisibility()),
      Changes: globalThis.changes,
      Length: document.body?.textContent.length ?? 0,
    };
  } catch {
    return { Invalid: true };
  }
}
