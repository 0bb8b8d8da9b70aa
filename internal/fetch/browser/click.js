// Clicks the first visible element that matches, and tells whether there was one.
(selector) => {
  try {
    const usable = (element) => element.checkVisibility({ visibilityProperty: true }) && !element.disabled;
    const element = [...document.querySelectorAll(selector)].find(usable);
    element?.scrollIntoView({ block: "center", behavior: "instant" });
    element?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, view: window }));
    return { Done: element !== undefined };
  } catch {
    return { Invalid: true };
  }
}
