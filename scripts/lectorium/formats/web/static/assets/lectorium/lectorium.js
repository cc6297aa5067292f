// Explorers and quizzes. Python computed all that they show; this only chooses among it.
(() => {
  "use strict";

  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // Explorers

  function controlOf(element) {
    const inputs = all("input", element);
    const title = element.querySelector("legend, label").textContent;
    if (inputs[0].type === "radio") {
      return {
        title,
        labels: inputs.map((input) => input.parentElement.textContent.trim()),
        first: inputs.findIndex((input) => input.defaultChecked),
        read: () => inputs.findIndex((input) => input.checked),
        write: (position) => (inputs[position].checked = true),
      };
    }
    const [slider] = inputs;
    const labels = element.dataset.labels.split("|");
    return {
      title,
      labels,
      first: Number(slider.defaultValue),
      read: () => slider.valueAsNumber,
      write(position) {
        slider.value = position;
        slider.setAttribute("aria-valuetext", labels[position]);
        element.querySelector(".lx-reading").textContent = labels[position];
      },
    };
  }

  /** Makes the stage as tall as its tallest state, so that the controls stay under the finger. */
  function reserveHeight(stage, states) {
    // A figure's size is in its opening tag, and laying out its marks would take long.
    const outlines = new Set(
      states.map((state) => state.replace(/(<svg[^>]*>).*?<\/svg>/gs, "$1</svg>")),
    );
    const trials = [...outlines].map((innerHTML) =>
      make("div", { className: "lx-state", innerHTML }),
    );
    stage.after(...trials);
    const heights = trials.map((trial) => trial.getBoundingClientRect().height);
    trials.forEach((trial) => trial.remove());
    stage.style.minHeight = `${Math.max(...heights)}px`;
  }

  function startExplorer(explorer) {
    const stage = explorer.querySelector(".lx-state");
    const panel = explorer.querySelector(".lx-controls");
    const controls = all(".lx-control", panel).map(controlOf);
    const status = make("p", { className: "lx-unseen", role: "status" });
    const indexOf = (position) =>
      controls.reduce((index, control) => index * control.labels.length + position(control), 0);
    const first = indexOf((control) => control.first);
    let states, loading;
    let shown = first;

    async function fetchStates() {
      const answer = await fetch(explorer.dataset.states);
      states = await answer.json();
      let width;
      new ResizeObserver(([{ contentRect }]) => {
        if (contentRect.width !== width) requestAnimationFrame(() => reserveHeight(stage, states));
        width = contentRect.width;
      }).observe(explorer);
    }

    function load() {
      // After a failure, the next move tries again.
      return (loading ??= fetchStates().catch(() => (loading = undefined)));
    }

    function show(index) {
      if (index !== shown) stage.innerHTML = states[(shown = index)];
    }

    const chosen = () => indexOf((control) => control.read());

    async function update() {
      controls.forEach((control) => control.write(control.read()));
      if (!states) await load();
      status.className = states ? "lx-unseen" : "lx-failure";
      if (!states) {
        status.textContent =
          "The other settings could not be loaded, so this still shows the first. " +
          "Check your connection, then move a control to try again.";
        return;
      }
      if (chosen() === shown) return;
      show(chosen());
      const settings = controls.map(({ title, labels, read }) => `${title}: ${labels[read()]}`);
      const summary = `Settings shown. ${settings.join("; ")}.`;
      const sentences = all(".lx-sentence, .lx-text", stage).map((text) => text.textContent);
      status.textContent = [summary, ...sentences].join(" ");
      // The author's description is of the first state, and may be false of this one.
      for (const plot of shown === first ? [] : all(".lx-plot", stage)) {
        plot.ariaLabel = `${summary} At the first settings: ${plot.ariaLabel}`;
      }
    }

    panel.append(status);
    panel.addEventListener("input", update);
    panel.addEventListener("focusin", load);
    panel.querySelector(".lx-reset").addEventListener("click", () => {
      controls.forEach((control) => control.write(control.first));
      update();
    });
    all(":disabled", panel).forEach((input) => (input.disabled = false));
    new IntersectionObserver((sightings) => sightings.some((s) => s.isIntersecting) && load(), {
      rootMargin: "300px",
    }).observe(explorer);
    // The caption and the prose describe the first state.
    addEventListener("beforeprint", () => show(first));
    addEventListener("afterprint", () => states && show(chosen()));
  }

  // Quizzes

  const NOTATIONS = [
    { pattern: /^(\d+|[1-9]\d{0,2}(,\d{3})+|[1-9]\d{0,2}( \d{3})+)?(\.\d*)?$/, thousands: /[, ]/g },
    { pattern: /^(\d+|[1-9]\d{0,2}( \d{3})+)?,\d+$/, thousands: / /g },
  ];

  /** Every number that the text may mean: "1,200" is 1200 to one reader and 1.2 to another. */
  function readings(typed, unit) {
    let text = typed.replace(/\s+/g, " ").trim();
    if (unit && text.endsWith(unit)) text = text.slice(0, -unit.length);
    const parts = text.match(/^([-+−–]?) ?([\d., ]*\d\.?) ?(%?)(?:\p{L}[\p{L} .]*|\p{Sc})?$/u);
    if (!parts) return [];
    const [, sign, digits, percent] = parts;
    const numbers = NOTATIONS.filter(({ pattern }) => pattern.test(digits))
      .map(({ thousands }) => Number(digits.replace(thousands, "").replace(",", ".")))
      .map((number) => (sign && sign !== "+" ? -number : number));
    // Where the answer is a bare share, 25% is 0.25.
    return percent && !unit ? numbers.flatMap((number) => [number, number / 100]) : numbers;
  }

  /** Whether a number is within half of the last digit that the choice shows. */
  function matches(choice, number) {
    const text = choice.querySelector(".lx-answer").textContent.replace("−", "-");
    const [shown, decimals = ""] = text.replaceAll(",", "").match(/-?\d+(?:\.(\d+))?/);
    // The extra sliver is for binary rounding at the very edge.
    return Math.abs(number - Number(shown)) <= 0.500001 * 10 ** -decimals.length;
  }

  /** A label's formulas add nothing to its button's name, so the name gets their LaTeX. */
  function nameWithFormulas(label) {
    const copy = label.cloneNode(true);
    all("math", copy).forEach((math) => math.replaceWith(math.getAttribute("data-tex") ?? ""));
    label.control.ariaLabel = copy.textContent;
  }

  function startQuiz(quiz) {
    const feedback = quiz.querySelector(".lx-feedback");
    const choices = all(".lx-choice", quiz);
    const isRight = (choice) => choice.dataset.right === "true";
    quiz.role = "group";
    quiz.ariaLabel = quiz.querySelector(".admonition-title").textContent;

    function say(verdict, choice) {
      const why = choice?.querySelector(".lx-why").cloneNode(true).childNodes ?? [];
      feedback.dataset.right = choice?.dataset.right ?? "";
      feedback.replaceChildren(make("p", { className: "lx-verdict", textContent: verdict }), ...why);
    }
    const mark = (choice) => say(isRight(choice) ? "Right." : "Not quite.", choice);

    if (quiz.dataset.kind === "choice") {
      all("label:has(math)", quiz).forEach(nameWithFormulas);
      choices.forEach((choice) => choice.addEventListener("change", () => mark(choice)));
      return;
    }
    const field = quiz.querySelector(".lx-entry input");
    const other = choices.find((choice) => choice.dataset.other);
    const listed = choices.filter((choice) => choice !== other);
    const isPercentage = /\d%/.test(listed.find(isRight).querySelector(".lx-answer").textContent);
    const unit = isPercentage ? "%" : quiz.querySelector(".lx-unit").textContent;

    function check() {
      const numbers = readings(field.value, unit);
      if (!numbers.length) return say("Type one number, such as 0.5, 0,5 or 1,200.");
      const found = listed.filter((choice) => numbers.some((number) => matches(choice, number)));
      mark(found.find(isRight) ?? found[0] ?? other);
    }
    quiz.querySelector(".lx-entry button").addEventListener("click", check);
    field.addEventListener("keydown", (event) => event.key === "Enter" && check());
    field.addEventListener("input", () => feedback.replaceChildren());
  }

  // The page

  function start() {
    all(".lx-explorer").forEach(startExplorer);
    all(".quiz[data-kind]").forEach(startQuiz);
    // A copy button finds its code by the nearest id, which two blocks in one exercise would share.
    all(".highlight pre").forEach((block, index) => {
      block.id ||= `code-${index}`;
      block.tabIndex = 0;
    });
  }

  addEventListener("keydown", (event) => {
    if (event.key === "Escape") all(".md-tooltip2").forEach((tooltip) => (tooltip.hidden = true));
  });
  start();
})();
