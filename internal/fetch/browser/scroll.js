// Scrolls the page to its end, and each part of it that scrolls by itself.
() => {
  const scrolls = (element) => element.scrollHeight > element.clientHeight && /auto|scroll/.test(getComputedStyle(element).overflowY);
  for (const element of [document.scrollingElement, ...[...document.querySelectorAll("body, body *")].filter(scrolls)]) {
    element?.scrollTo({ top: element.scrollHeight, behavior: "instant" });
  }
  // A page that is shorter than the window, or already at its end, gets no event from that.
  if (scrollY === (globalThis.lastScroll ?? 0)) {
    document.dispatchEvent(new Event("scroll", { bubbles: true }));
  }
  globalThis.lastScroll = scrollY;
  return { Done: true };
}
