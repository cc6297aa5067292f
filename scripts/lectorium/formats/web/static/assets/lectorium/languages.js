// The switch of languages stays in view, and leads to the section that is being read.
lectorium.enhance(".lx-languages", (links) => {
  "use strict";
  const passed = (heading) => heading.getBoundingClientRect().top < innerHeight / 3;
  links.addEventListener("click", ({ target }) => {
    const headings = [...links.parentElement.querySelectorAll(":is(h2, h3)[id]")];
    const section = headings.filter((heading) => heading.offsetParent).findLast(passed);
    if (target.href) Object.assign(target, { hash: section?.id ?? "", search: location.search });
  });
});
