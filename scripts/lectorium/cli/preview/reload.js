// Asks the preview to answer when the site has changed, then refreshes this page in place.
(async () => {
  "use strict";
  const settings = document.currentScript.dataset;
  const KEY = `lectorium-preview:${location.pathname}`;
  const folds = () => [...document.querySelectorAll("article details")];

  const kept = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  if (kept) {
    folds().forEach((fold, index) => (fold.open = kept.open[index] ?? fold.open));
    scrollTo(0, kept.top);
  }

  // A browser allows few connections to one host, so only visible tabs wait on one.
  const visible = () =>
    new Promise((resolve) => {
      if (!document.hidden) resolve();
      else document.addEventListener("visibilitychange", resolve, { once: true });
    });

  for (;;) {
    await visible();
    try {
      const answer = await fetch(`/.lectorium/next?after=${settings.version}`);
      if (answer.ok && (await answer.text()) !== settings.version) break;
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 1000)); // until the server is back
    }
  }
  sessionStorage.setItem(KEY, JSON.stringify({ top: scrollY, open: folds().map((f) => f.open) }));
  location.reload();
})();
