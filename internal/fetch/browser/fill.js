// Fills in a login form and sends it, as pressing Enter would. It types nothing
// unless the page is still at URL, and the form is sent to one of Origins.
({ URL: expected, Origins: origins, Fields: fields }) => {
  const within = (root) => Object.keys(fields).map((name) => root.querySelector(`[name="${CSS.escape(name)}"]`));
  const complete = (root) => !within(root).includes(null);
  const form = [...document.forms].find(complete);
  if (location.href !== expected || !complete(document)) {
    return { Done: false };
  }
  // A form's inputs hide its properties of the same name, such as "action".
  const action = new URL(form?.getAttribute("action") ?? "", document.baseURI);
  if (action.protocol !== "javascript:" && !origins.some((origin) => new URL(origin).origin === action.origin)) {
    return { Invalid: true };
  }
  const inputs = within(form ?? document);
  for (const input of inputs) {
    input.focus();
    if (input.type === "checkbox") {
      input.checked = true;
    } else {
      input.value = fields[input.name];
    }
    input.dispatchEvent(new Event("input", { bubbles: true }));
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }
  // The page's scripts may enable the button only once they have seen the text.
  setTimeout(() => {
    let box = form ?? inputs.at(-1);
    const submit = "[type=submit], [type=image], button:not([type])";
    while (!form && box.parentElement && !box.querySelector(`button, ${submit}`)) {
      box = box.parentElement;
    }
    const button = box.querySelector(submit) ?? [...box.querySelectorAll("button, [type=button]")].at(-1);
    button ? button.click() : form && HTMLFormElement.prototype.requestSubmit.call(form);
  }, 100);
  return { Done: true };
}
