// Clicks the first visible element that matches, as a mouse would, and tells whether there was one.
(selector) => {
  // Consent dialogs often live in a shadow tree.
  const matches = (root) => [
    ...root.querySelectorAll(selector),
    ...[...root.querySelectorAll("*")].flatMap((element) => element.shadowRoot ? matches(element.shadowRoot) : []),
  ];
  const usable = (element) => element.checkVisibility({ visibilityProperty: true }) && !element.disabled && element.ariaDisabled !== "true";
  let element;
  try {
    element = matches(document).find(usable);
  } catch {
    return { Invalid: true };
  }
  if (!element) {
    return { Done: false };
  }
  element.scrollIntoView({ block: "center", behavior: "instant" });
  // The selector may name a box around the button. Whatever covers the element is passed over.
  const box = element.getBoundingClientRect();
  const at = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
  const target = element.getRootNode().elementsFromPoint(at.clientX, at.clientY).find((hit) => element.contains(hit)) ?? element;
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    target.dispatchEvent(new PointerEvent(type, { ...at, pointerType: "mouse", isPrimary: true, bubbles: true, cancelable: true, composed: true, view: window }));
  }
  return { Done: true };
}
