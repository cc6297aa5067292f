// Quiz questions. Each fires "lx-answered", and offers `question` to the script that keeps the score.
(() => {
  "use strict";
  const { all, button, enhance, formatNumber, judgeNumber, make, text } = lectorium;

  const isRight = (choice) => choice.dataset.right === "true";
  const copyOf = (choice, part) => choice.querySelector(part).cloneNode(true).childNodes;

  /** A label's formulas add nothing to its button's name, so the name gets their LaTeX. */
  function nameWithFormulas(label) {
    const copy = label.cloneNode(true);
    all("math", copy).forEach((math) => math.replaceWith(math.getAttribute("data-tex") ?? ""));
    label.control.ariaLabel = copy.textContent;
  }

  function meaningOf(choice) {
    const numbers = ["value", "exact", "tolerance", "scale"].map((key) => [key, +choice.dataset[key]]);
    return { ...Object.fromEntries(numbers), unit: choice.dataset.unit, choice };
  }

  enhance(".quiz[data-kind]", (quiz) => {
    const feedback = quiz.querySelector(".lx-feedback");
    const field = quiz.querySelector(".lx-entry input");
    const choices = all(".lx-choice", quiz);
    const right = choices.find(isRight);

    function say(words, choice, ...more) {
      quiz.dataset.right = feedback.dataset.right = choice?.dataset.right ?? "";
      const why = choice ? copyOf(choice, ".lx-why") : [];
      feedback.replaceChildren(make("p", { className: "lx-verdict" }, ...words), ...why, ...more);
    }

    function clear() {
      quiz.dataset.right = "";
      feedback.replaceChildren();
    }

    /** A response is { choice, typed } or { isRevealed }. Without one the question is as new. */
    function show(response) {
      const choice = response?.isRevealed ? right : choices[response?.choice];
      if (field) field.value = response?.typed ?? "";
      else choices.forEach((each) => (each.querySelector("input").checked = each === choice));
      if (!choice) clear();
      else if (response.isRevealed) say([text("answerIs"), " ", ...copyOf(right, ".lx-answer")], right);
      else say([text(isRight(choice) ? "right" : "wrong")], choice);
    }

    function respond(choice, isRevealed = false) {
      const response = { choice: choices.indexOf(choice), typed: field?.value, isRevealed };
      show(response);
      const detail = { response, isRight: isRight(choice) && !isRevealed };
      quiz.dispatchEvent(new CustomEvent("lx-answered", { detail, bubbles: true }));
    }

    /** Only a number that is plainly right or wrong counts as an attempt. */
    function handle(verdict) {
      const { tolerance, scale } = meaningOf(right);
      const unit = quiz.querySelector(".lx-unit").textContent;
      if (verdict.kind === "listed") respond(verdict.answer.choice);
      else if (verdict.kind === "other") respond(choices.find((choice) => choice.dataset.other));
      else if (verdict.kind === "rounded") say([text("rounded", { step: formatNumber(2 * tolerance) })]);
      else if (verdict.kind === "unit") say([text(unit ? "wrongUnit" : "noUnit", { unit })]);
      else if (verdict.kind === "unreadable") say([text("unreadable")]);
      else {
        const offers = verdict.readings.map((reading) => {
          const label = `${formatNumber(reading.value / scale, { useGrouping: "min2" })} ${unit}`;
          return button(label.trim(), "lx-button", () => {
            field.focus();
            handle(reading);
          });
        });
        say([text("ambiguous")], null, make("p", { className: "lx-actions" }, ...offers));
      }
    }

    function check() {
      if (field) {
        const slips = choices.filter((choice) => choice !== right && !choice.dataset.other);
        return handle(judgeNumber(field.value, [right, ...slips].map(meaningOf)));
      }
      const chosen = choices.find((choice) => choice.querySelector(":checked"));
      return chosen ? respond(chosen) : say([text("chooseFirst")]);
    }

    quiz.role = "group";
    quiz.ariaLabel = quiz.querySelector(".admonition-title").textContent;
    all(".lx-choice label:has(math)", quiz).forEach(nameWithFormulas);
    feedback.before(
      make(
        "p",
        { className: "lx-actions" },
        button(text("check"), "lx-button lx-primary", check),
        button(text("reveal"), "lx-button", () => respond(right, true)),
      ),
    );
    for (const input of all(".lx-entry input, .lx-choice input", quiz)) {
      input.addEventListener("input", clear);
      input.addEventListener("keydown", (event) => event.key === "Enter" && check());
    }
    quiz.question = { show, links: all(".lx-why a[href]:not(.lx-term, .footnote-ref)", right) };
  });
})();
