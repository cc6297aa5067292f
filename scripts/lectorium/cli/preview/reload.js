// Says when a build is running, reloads the page after it, and keeps the author's place.
// Explorers keep their settings in the address and quizzes theirs in storage, so both survive.
(async () => {
  "use strict";
  const { version } = document.currentScript.dataset;
  const KEY = `lectorium-preview:${location.pathname}`;
  const all = (selector) => [...document.querySelectorAll(`article :is(${selector})`)];
  const folds = () => all("details");
  const cells = () => all(".lx-cell");
  const blocks = () => all("p, li, h1, h2, h3, h4, .lx-cell");
  const panel = document.querySelector("#lx-problems, #lx-warnings");

  // What the author typed in an element. Results are left out, because they change or fail.
  function wordsOf(element) {
    const copy = element?.cloneNode(true);
    copy?.querySelectorAll(".lx-value, .lx-label, figure, svg, table").forEach((n) => n.remove());
    return copy?.textContent.trim().slice(0, 300) ?? "";
  }

  // A fold is known by its own words or, once those are edited, by the words before it.
  const describe = (fold) => ({
    open: fold.open,
    own: wordsOf(fold),
    before: wordsOf(fold.previousElementSibling ?? fold.parentElement.previousElementSibling),
  });

  function restoreFolds(were) {
    const pending = new Map(folds().map((fold) => [fold, describe(fold)]));
    const restore = (isSame) => {
      for (const [fold, now] of pending) {
        const at = were.findIndex((was) => isSame(was, now));
        if (at < 0) continue;
        fold.open = were.splice(at, 1)[0].open;
        pending.delete(fold);
      }
    };
    restore((was, now) => was.own === now.own && was.before === now.before);
    restore((was, now) => was.own === now.own);
    restore((was, now) => was.before === now.before);
    if (were.length === pending.size) restore(() => true);
  }

  // The first blocks from the top of the window. The first that is still there stays in place.
  function landmarks() {
    const list = blocks();
    const words = list.map(wordsOf);
    const twins = (at, end) => words.slice(0, end).filter((other) => other === words[at]).length;
    return list
      .map((block, at) => ({ at, top: block.getBoundingClientRect().top }))
      .filter(({ at, top }) => top > 0 && words[at])
      .slice(0, 20)
      .map(({ at, top }) => ({ top, words: words[at], rank: twins(at, at) }));
  }

  function restoreScroll({ top, marks }) {
    scrollTo(0, top);
    if (!top) return;
    const list = blocks();
    const words = list.map(wordsOf);
    for (const mark of marks) {
      const block = list.filter((_, at) => words[at] === mark.words)[mark.rank];
      if (block) return scrollBy(0, block.getBoundingClientRect().top - mark.top);
    }
  }

  const kept = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  if (panel) {
    panel.open = !sessionStorage.getItem(panel.id);
    panel.ontoggle = () => sessionStorage.setItem(panel.id, panel.open ? "" : "folded");
    const room = document.body.appendChild(document.createElement("div"));
    const makeRoom = () => (room.style = `flex:none;height:${panel.offsetHeight}px`);
    makeRoom();
    new ResizeObserver(makeRoom).observe(panel);
  }
  if (kept) {
    restoreFolds(kept.folds);
    // A cell that failed shows nothing, so it keeps the room that its output had.
    if (panel?.id === "lx-problems" && cells().length === kept.heights.length) {
      cells().forEach((cell, at) => (cell.style.minHeight = `${kept.heights[at]}px`));
    }
    restoreScroll(kept);
    const restored = scrollY;
    addEventListener("load", () => {
      if (scrollY === restored) restoreScroll(kept);
      setTimeout(() => (history.scrollRestoration = "auto"));
    });
  }

  const notice = Object.assign(document.createElement("div"), { id: "lx-status", role: "status" });
  notice.style = `position:fixed;top:8px;left:50%;translate:-50%;z-index:9;padding:6px 16px;
    border-radius:16px;background:#1f2328;color:#fff;font:14px/1.45 system-ui,sans-serif`;

  // A browser allows few connections to one host, so only visible tabs wait on one.
  const visible = () =>
    new Promise((resolve) => {
      if (!document.hidden) resolve();
      else document.addEventListener("visibilitychange", resolve, { once: true });
    });

  for (let seen = { version, status: "" }; seen.version === version; ) {
    notice.textContent = seen.status;
    if (!seen.status) notice.remove();
    else if (!notice.isConnected) {
      // Most builds end before the notice would show.
      document.body.appendChild(notice).animate({ opacity: [0, 0] }, 300);
    }
    await visible();
    try {
      seen = await (await fetch(`/.lectorium/next?${new URLSearchParams(seen)}`)).json();
    } catch {
      seen.status = "The preview has stopped.";
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
  const heights = cells().map((cell) => cell.getBoundingClientRect().height);
  const place = { top: scrollY, marks: landmarks(), folds: folds().map(describe), heights };
  sessionStorage.setItem(KEY, JSON.stringify(place));
  history.scrollRestoration = "manual";
  location.reload();
})();
