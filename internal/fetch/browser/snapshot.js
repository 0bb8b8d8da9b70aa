// Returns the page's HTML, at most limit characters of it. What web components
// show is written out as ordinary elements, ahead of their own children.
(limit) => {
  const shadowRoots = [];
  const visit = (root) => {
    for (const element of root.querySelectorAll("*")) {
      if (element.localName === "template" || element.localName === "noscript") {
        element.remove();
      } else if (element.shadowRoot) {
        shadowRoots.push(element.shadowRoot);
        visit(element.shadowRoot);
      }
    }
  };
  visit(document);
  const root = document.documentElement;
  let html = root.outerHTML;
  if (shadowRoots.length > 0 && root.getHTML) {
    const inside = root.getHTML({ shadowRoots }).replace(/<(\/?)template\b/g, "<$1shadow-root");
    html = root.cloneNode().outerHTML.replace("</html>", "") + inside + "</html>";
  }
  return { URL: location.href, HTML: ("<!DOCTYPE html>" + html).slice(0, limit).toWellFormed() };
}
