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
    // The clipboard's interface is missing on plain HTTP, as on a home network.
    if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
    else document.execCommand("copy");
    button.textContent = "Copied";
  });
}

for (const link of document.querySelectorAll("a[data-line]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const text = document.getElementById("text");
    const lines = text.value.split("\n").slice(0, link.dataset.line);
    const end = lines.join("\n").length;
    text.focus({ preventScroll: true });
    text.setSelectionRange(end - lines.at(-1).length, end);
    document.querySelector(link.hash).scrollIntoView({ block: "center" });
  });
}
