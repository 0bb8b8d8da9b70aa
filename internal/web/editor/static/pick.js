// The picker. The copy in the frame runs no script; this one watches it from
// outside and asks the server for selectors, which only the original page can give.
const frame = document.getElementById("copy");
const form = document.getElementById("picker");
const status = document.getElementById("picked");
const every = document.getElementById("every");
const key = "data-pagefeed";

let element = null;
let choices = [];

function mark(name, wanted) {
  for (const each of frame.contentDocument.querySelectorAll(`[${key}]`)) {
    each.toggleAttribute(name, wanted.has(each.getAttribute(key)));
  }
}

function show(message) {
  const choice = choices[every.checked ? choices.length - 1 : 0];
  mark("data-picked", new Set(choice?.elements));
  form.elements.picked.value = choice?.selector ?? "";
  form.elements["picked-all"].value = choices.at(-1)?.selector ?? "";
  form.elements["picked-in-item"].value = choice?.inItem ?? "";
  status.textContent = choice?.selector ?? message;
  status.classList.toggle("selector", Boolean(choice));
  document.getElementById("may-move").hidden = !choice?.mayMove;
  every.parentElement.hidden = choices.length < 2;
  every.nextElementSibling.textContent = `All ${choices[1]?.elements.length} like it`;
  for (const button of form.querySelectorAll("[data-needs-pick]")) button.disabled = !choice;
}

async function pick(target) {
  if (!target) return;
  element = target;
  let found = [];
  let message = "";
  try {
    const query = new URLSearchParams({ id: frame.dataset.id, element: target.getAttribute(key) });
    const response = await fetch(`choices?${query}`);
    if (response.ok) found = await response.json();
    else message = response.status === 401 ? "Your login has ended. Go back and log in." : await response.text();
  } catch {
    message = "The server did not answer. Click again.";
  }
  if (element !== target) return; // a later click has overtaken this one
  choices = found;
  show(message);
}

function listen() {
  const copy = frame.contentDocument;
  let pointed = null;
  const point = (target) => {
    pointed?.removeAttribute("data-pointed");
    pointed = target;
    pointed?.setAttribute("data-pointed", "");
  };
  copy.addEventListener("mouseover", (event) => point(event.target.closest(`[${key}]`)));
  copy.addEventListener("mouseout", () => point(null));
  copy.addEventListener("click", (event) => {
    event.preventDefault();
    pick(event.target.closest(`[${key}]`));
  });
  element = null;
  choices = [];
  show("Click the part of the page that you mean.");
}

function load() {
  const plain = document.getElementById("plain").checked ? "&plain" : "";
  frame.contentWindow.location.replace(`copy?id=${frame.dataset.id}${plain}`);
}

every.addEventListener("change", () => show());
document.getElementById("wider").addEventListener("click", () => pick(element.parentElement?.closest(`[${key}]`)));
document.getElementById("plain").addEventListener("change", load);
frame.addEventListener("load", listen);
load();
