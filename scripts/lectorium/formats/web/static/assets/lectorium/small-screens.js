// What does not fit: a figure can be enlarged, and a wide table or formula says that it scrolls.
(() => {
  "use strict";
  const { dialog, enhance, make, text } = lectorium;

  const LEGIBLE = 1.5; // pixels for each of a figure's points, however small the screen

  function enlarge(figure) {
    const copy = figure.cloneNode(true);
    const picture = figure.querySelector("svg, img");
    const { width, height } = picture.getBoundingClientRect();
    const points = picture.viewBox?.baseVal.width ?? width;
    const fitting = Math.min(innerWidth, (innerHeight * width) / height) - 32;
    copy.style.width = `${Math.max(fitting, LEGIBLE * points)}px`;
    const box = dialog("lx-enlarged", text("enlarged"), make("div", { tabIndex: 0 }, copy));
    copy.removeAttribute("tabindex");
    if (LEGIBLE * points > innerWidth) box.append(make("p", {}, `${text("scrolls")} →`));
    box.addEventListener("click", () => box.close());
    box.addEventListener("close", () => box.remove());
    box.showModal();
  }

  enhance(":is(.lx-plot, .lx-picture):not(dialog *, a *, label *)", (figure) => {
    figure.tabIndex = 0;
    figure.classList.add("lx-enlargeable");
    figure.addEventListener("click", () => getSelection().isCollapsed && enlarge(figure));
    figure.addEventListener("keydown", (event) => event.key === "Enter" && enlarge(figure));
  });

  function markOverflow(box) {
    const hidden = box.scrollWidth - box.clientWidth;
    box.style.setProperty("--width", `${box.clientWidth}px`);
    if (hidden > 2) box.dataset.hint = text("scrolls");
    else delete box.dataset.hint;
  }

  const sizes = new ResizeObserver((changes) => {
    for (const { target } of changes) markOverflow(target.closest(".lx-table, .lx-formula"));
  });
  enhance(".lx-table, .lx-formula", (box) => [box, ...box.children].forEach((part) => sizes.observe(part)));
})();
