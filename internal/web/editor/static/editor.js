// Conveniences only: every screen but the picker works without this script.

// Behind a proxy only the browser knows the addresses that lead here.
for (const field of document.querySelectorAll("input[data-address]")) {
  field.value = new URL(field.dataset.address, location.href);
}
const bookmarklet = document.getElementById("bookmarklet");
if (bookmarklet) {
  const add = JSON.stringify(new URL("add", location.href));
  bookmarklet.href = bookmarklet.getAttribute("href").replace(/(?:"|%22).*?(?:"|%22)/, () => encodeURIComponent(add));
}

for (const button of document.querySelectorAll("button[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const field = document.getElementById(button.dataset.copy);
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
    } catch {
      // A browser may refuse that, and lacks it on plain HTTP, as on a home network.
      if (!document.execCommand("copy")) return;
    }
    button.textContent = "Copied";
  });
}

// The numbers beside the list's text follow its lines as they are typed or pasted.
const text = document.getElementById("text");
const sentLines = text?.value.split("\n");
text?.addEventListener("input", () => {
  const rows = text.value.split("\n").length + 7;
  if (rows === text.rows) return;
  text.rows = rows;
  document.querySelector(".gutter").textContent = Array.from({ length: rows }, (_, i) => i + 1).join("\n");
  for (const link of document.querySelectorAll("a[data-line]")) link.textContent = `Line ${lineNow(link) + 1}`;
});

// lineNow finds the line that a problem's link means: the nearest with its text.
function lineNow(link) {
  const was = link.dataset.line - 1;
  const lines = text.value.split("\n");
  const places = [lines.indexOf(sentLines[was], was), lines.lastIndexOf(sentLines[was], was)].filter((i) => i >= 0);
  return places.sort((a, b) => Math.abs(a - was) - Math.abs(b - was))[0] ?? Math.min(was, lines.length - 1);
}

for (const link of document.querySelectorAll("a[data-line]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const lines = text.value.split("\n").slice(0, lineNow(link) + 1);
    const end = lines.join("\n").length;
    text.focus({ preventScroll: true });
    text.setSelectionRange(end - lines.at(-1).length, end);
    scrollBy(0, text.getBoundingClientRect().top + lines.length * parseFloat(getComputedStyle(text).lineHeight) - innerHeight / 2);
  });
}

// Back can bring a screen out of the browser's memory, even after Log out and in spite of no-store.
addEventListener("pageshow", async (event) => {
  if (!event.persisted || !document.querySelector("form[action=logout]")) return;
  document.body.hidden = true;
  const response = await fetch("add", { method: "HEAD" }).catch(() => null);
  if (response?.ok) document.body.hidden = false;
  else location.replace(location.href.split("#")[0]);
});

// What was typed is not given up without a warning.
const form = document.querySelector("form[data-edits]");
let unsaved = form?.hasAttribute("data-unsaved");
let sending = false;
form?.addEventListener("input", () => (unsaved = true));
addEventListener("pageshow", () => (sending = false));
addEventListener("beforeunload", (event) => {
  if (unsaved && !sending) event.preventDefault();
  sending = false;
});

// A save is tried in the background first, since an error page of the browser or of a proxy
// would take the form's place. If the editor itself refuses, the form is sent again to show why.
let saving = false;
form?.addEventListener("submit", async (event) => {
  const button = event.submitter;
  if (sending || !["save", "force"].includes(button?.value)) {
    sending = true;
    return;
  }
  event.preventDefault();
  if (saving) return;
  saving = true;
  const body = new URLSearchParams(new FormData(form, button));
  const response = await fetch(form.getAttribute("action"), { method: "POST", body }).catch(() => null);
  if (response?.ok && response.redirected) {
    sending = true;
    location.assign(response.url);
  } else if ([401, 409, 422].includes(response?.status)) {
    sending = true;
    form.requestSubmit(button);
  } else {
    const notice = document.getElementById("not-saved") ?? button.parentElement.appendChild(document.createElement("p"));
    const cause = response ? `answered with ${response.status} ${response.statusText}` : "did not answer";
    Object.assign(notice, { id: "not-saved", className: "notice bad", role: "alert", textContent: `Not saved: the server ${cause}. What you typed is still here.` });
  }
  saving = false;
});

// After a save, the result of the first check takes the place of "Checking…".
const health = document.getElementById("health");
for (let wait = 250; health?.dataset.pending && wait < 30_000; wait *= 1.4) {
  await new Promise((done) => setTimeout(done, wait));
  const page = await fetch(health.dataset.pending).then((response) => response.text(), () => "");
  const now = new DOMParser().parseFromString(page, "text/html").getElementById("health");
  if (now && !now.dataset.pending) {
    health.replaceChildren(...now.childNodes);
    delete health.dataset.pending;
  }
}
