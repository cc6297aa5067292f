// Joins our scripts to Material's.
(() => {
  "use strict";
  const { all, enhance, start } = lectorium;

  // A copy button finds its code by the nearest id, which two blocks in one exercise would share.
  let blocks = 0;
  enhance(".highlight pre", (block) => {
    block.id ||= `code-${blocks++}`;
    block.tabIndex = 0;
  });
  enhance(".lx-contents", (list) => list.addEventListener("click", () => list.hidePopover()));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") all(".md-tooltip2").forEach((tooltip) => (tooltip.hidden = true));
  });
  // With navigation.instant, Material swaps the content in place of loading a page.
  window.document$?.subscribe(() => start());
})();
