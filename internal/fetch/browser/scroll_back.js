// Scrolls from the end of the page up through its last screens, since a list above a tall footer loads more only when its own end is seen.
async () => {
  const page = document.scrollingElement;
  const end = page?.scrollHeight ?? 0;
  for (let screens = 1; screens <= 8 && (screens - 1) * innerHeight < end; screens++) {
    page.scrollTo({ top: end - screens * innerHeight, behavior: "instant" });
    await new Promise((resolve) => setTimeout(resolve, 80));
  }
  return { Done: true };
}
