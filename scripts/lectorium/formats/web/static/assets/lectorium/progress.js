// A quiz's score, and each topic's progress on the home page. Answers never leave the browser.
//
// They are stored as { version: 1, pages: { [address]: { [key]: { isRight, response } } } }. The key
// is a digest of the question, `isRight` is of the first attempt, and the response is the latest.
(() => {
  "use strict";
  const { all, base, button, enhance, make, text } = lectorium;

  const VERSION = 1;
  const NAME = `lectorium-progress:${base.pathname}`;
  let memory = { version: VERSION, pages: {} }; // all there is where storage is refused

  function stored() {
    try {
      const found = JSON.parse(localStorage.getItem(NAME));
      if (found?.version === VERSION && found.pages) memory = found;
    } catch {
      // Refused or damaged: go on with what is in memory.
    }
    return memory;
  }

  function store(address, attempts) {
    stored().pages[address] = attempts;
    try {
      const isFromNewerSite = localStorage.getItem(NAME)?.match(/^\{"version":(\d+)/)?.[1] > VERSION;
      if (!isFromNewerSite) localStorage.setItem(NAME, JSON.stringify(memory));
    } catch {
      // Refused or full: the score lasts until the page is left.
    }
  }

  function missedItem(quiz) {
    const links = quiz.question.links.map((link) => link.cloneNode(true));
    const see = links.flatMap((link, index) => [index ? ", " : ` ${text("see")} `, link]);
    const name = quiz.ariaLabel.replace(/[^.?!]$/, "$&.");
    return make("li", {}, make("a", { href: `#${quiz.id}` }, name), ...see);
  }

  enhance(".lx-score", (panel) => {
    const { address } = panel.dataset;
    const quizzes = all(".quiz[data-key]");
    const keys = quizzes.map((quiz) => quiz.dataset.key);
    // Read afresh each time, because another tab may have answered too.
    const attempts = () =>
      Object.fromEntries(
        Object.entries(stored().pages[address] ?? {}).filter(([key]) => keys.includes(key)),
      );

    function showScore() {
      const made = attempts();
      const answered = quizzes.filter((quiz) => made[quiz.dataset.key]);
      const missed = answered.filter((quiz) => !made[quiz.dataset.key].isRight);
      const counts = {
        right: answered.length - missed.length,
        answered: answered.length,
        count: quizzes.length,
      };
      const summary = !counts.answered ? "noScore" : counts.answered < counts.count ? "scoreSoFar" : "score";
      const parts = [make("p", { className: "lx-title" }, text("yourScore"))];
      parts.push(make("p", {}, text(summary, counts)));
      if (missed.length) parts.push(make("p", {}, text("missed")), make("ul", {}, ...missed.map(missedItem)));
      if (answered.length) {
        parts.push(make("p", { className: "lx-actions" }, button(text("restart"), "lx-button", restart)));
      }
      panel.replaceChildren(...parts);
    }

    function restart() {
      store(address, {});
      quizzes.forEach((quiz) => quiz.question.show());
      showScore();
      quizzes[0].querySelector("input").focus({ preventScroll: true });
      quizzes[0].scrollIntoView({ block: "center" });
    }

    const earlier = attempts();
    if (stored().pages[address]) store(address, earlier); // drops those whose question has changed
    for (const quiz of quizzes) {
      const { key } = quiz.dataset;
      if (earlier[key]) quiz.question.show(earlier[key].response);
      quiz.addEventListener("lx-answered", ({ detail: { isRight, response } }) => {
        const made = attempts();
        store(address, { ...made, [key]: { isRight: made[key]?.isRight ?? isRight, response } });
        showScore();
      });
    }
    showScore();
  });

  // Its topics are [{ title, link, pages: { [address]: [key] } }].
  enhance(".lx-progress", (panel) => {
    const { pages } = stored();
    const topics = JSON.parse(panel.dataset.topics).map((topic) => {
      const attempts = Object.entries(topic.pages).flatMap(([address, keys]) =>
        keys.map((key) => pages[address]?.[key]),
      );
      const right = attempts.filter((attempt) => attempt?.isRight).length;
      return { ...topic, right, answered: attempts.filter(Boolean).length, count: attempts.length };
    });
    if (!topics.some((topic) => topic.answered)) return;
    const items = topics.map((topic) => {
      const bar = make("span", { className: "lx-bar" });
      bar.style.setProperty("--right", `${(100 * topic.right) / topic.count}%`);
      bar.style.setProperty("--answered", `${(100 * topic.answered) / topic.count}%`);
      const left = topic.count - topic.answered;
      const state = !topic.answered ? "notStarted" : left ? "topicScoreSoFar" : "topicScore";
      const tally = make("span", {}, text(state, { ...topic, left }));
      return make("li", {}, make("a", { href: new URL(topic.link, base) }, topic.title), tally, bar);
    });
    panel.append(make("p", { className: "lx-title" }, text("yourProgress")), make("ul", {}, ...items));
  });
})();
