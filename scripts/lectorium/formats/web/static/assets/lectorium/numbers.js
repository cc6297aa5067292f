// Reads a number as a reader typed it, and compares it with a question's answers.
// An answer is { value, exact, tolerance, scale, unit }, as compose/answers.py describes it.
(() => {
  "use strict";
  const { scales, synonyms } = lectorium.settings;

  const DIGITS = String.raw`[\d.,][\d.,' ]*(?<! )`;
  const ENTRY = new RegExp(
    String.raw`^[≈~=]? ?(?<sign>[-+]?) ?(?<currency>\p{Sc}|[A-Z]{3})? ?(?<innerSign>-?)` +
      String.raw`(?<digits>${DIGITS})(?:[eE](?<power>[-+]?\d+))?` +
      String.raw`(?: ?[/⁄] ?(?<divisor>${DIGITS}))? ?(?<suffix>.*)$`,
    "u",
  );
  const NOTATIONS = {
    ".": /^(\d*|[1-9]\d{0,2}([,' ])\d{3}(?:\2\d{3})*)(?:\.(\d*))?$/,
    ",": /^(\d*|[1-9]\d{0,2}([.' ])\d{3}(?:\2\d{3})*)(?:,(\d+))?$/,
  };
  const SCALE_LETTERS = { 1e6: "m", 1e9: "b" }; // elsewhere these are metres and bytes
  const PERCENT = 0.01;
  const SLACK = 1 + 1e-6; // for binary rounding at the very edge

  const formatNumber = (number, options) =>
    new Intl.NumberFormat(document.documentElement.lang || "en", {
      maximumSignificantDigits: 12,
      ...options,
    })
      .format(number)
      .replace("-", "−");

  /** What the digits may mean, in the page's notation first: "1,200" is 1200 or 1.2. */
  function readDigits(digits) {
    const marks = formatNumber(0.5).includes(",") ? ",." : ".,";
    return [...marks].flatMap((mark) => {
      const [found, grouped, , decimals = ""] = digits.match(NOTATIONS[mark]) ?? [];
      if (!found || !/\d/.test(digits)) return [];
      const whole = grouped.replace(/\D/g, "");
      // 8400 may have been rounded to hundreds. 100 is more likely a guess.
      const zeros = decimals ? "" : (whole.match(/(?<=\d[1-9])0+$/)?.[0] ?? "");
      const step = 10 ** (zeros.length - decimals.length);
      return [{ value: Number(`0${whole}.${decimals}`), step }];
    });
  }

  function unitKey(unit) {
    const words = unit.normalize("NFKC").replace(/[.^]/g, "").match(/[^\s/]+/g) ?? [];
    return words.map((word) => {
      const plain = word.length > 2 ? word.toLowerCase().replace(/(?<=...)s$/, "") : word;
      const group = synonyms.find((names) => names.some((name) => name.toLowerCase() === plain));
      return group?.[0] ?? plain;
    });
  }

  /** Whether the typed unit is the answer's, or its first words: "UAH" for "UAH a month". */
  function hasUnit(answer, typed) {
    const [wanted, given] = [answer.unit, typed].map(unitKey);
    const isMoney = given.length === 1 && synonyms.some(([code]) => code === given[0]);
    return (isMoney && !wanted.length) || given.every((word, index) => word === wanted[index]);
  }

  /** Splits what follows the number into a scale, if there is one, and a unit. */
  function readSuffix(suffix, answers) {
    const words = { ...scales, [SCALE_LETTERS[answers[0].scale] ?? "%"]: answers[0].scale, "%": PERCENT };
    const isUnit = answers.some((answer) => answer.unit && hasUnit(answer, suffix));
    const word = Object.keys(words)
      .filter((word) => new RegExp(`^${word}(?!\\p{L})`, "iu").test(suffix))
      .sort((a, b) => b.length - a.length)[0];
    if (isUnit || !word) return { unit: suffix };
    return { scale: words[word], unit: suffix.slice(word.length).replace(/^\.? ?/, "") };
  }

  /** The scales that the reader may have meant, the likeliest first. */
  function possibleScales(typed, right) {
    if (!typed) return [right.scale, 1];
    const mayBePercentage = typed === PERCENT && right.scale === 1 && Math.abs(right.value) > 1;
    return mayBePercentage ? [typed, 1] : [typed];
  }

  /** The nearest answer that the number matches, or "rounded", or "other". */
  function verdictOn({ value, step }, answers, right) {
    const gap = (answer, key) => Math.abs(value - answer[key] * answer.scale);
    const distance = (answer) => Math.min(gap(answer, "value"), gap(answer, "exact"));
    const [answer] = answers
      .filter((answer) => gap(answer, "value") <= answer.tolerance * answer.scale * SLACK)
      .sort((a, b) => distance(a) - distance(b));
    if (answer) return { kind: "listed", answer };
    const isRounded = value && answers.includes(right) && gap(right, "exact") <= (step / 2) * SLACK;
    return { kind: isRounded ? "rounded" : "other" };
  }

  /**
   * Judges an entry. The right answer comes first. The result's kind is "listed" (with its answer),
   * "other", "rounded", "unit", "unreadable", or "ambiguous" (with its readings' own verdicts).
   */
  function judgeNumber(typed, answers) {
    const [right] = answers;
    const tidy = typed.replace(/(?<=\d)(?=[¼-¾⅐-⅞⁰¹²³⁴-⁹])/, "?").normalize("NFKC");
    const plain = tidy.replace(/[−–—]/g, "-").replace("’", "'").replace(/\s+/g, " ").trim();
    const entry = plain.match(ENTRY)?.groups;
    if (!entry) return { kind: "unreadable" };
    const { scale, unit: after } = readSuffix(entry.suffix, answers);
    const unit = [entry.currency, after].filter(Boolean).join(" ");
    const candidates = answers.filter((answer) => hasUnit(answer, unit || right.unit));
    const divisor = entry.divisor ? readDigits(entry.divisor)[0]?.value : 1;
    const numbers = readDigits(entry.digits);
    if (!numbers.length || !divisor) return { kind: "unreadable" };
    if (!candidates.length) return { kind: /^[\p{L}\p{Sc}°]\D*$/u.test(unit) ? "unit" : "unreadable" };
    if (scale === PERCENT && right.unit && right.scale !== PERCENT) return { kind: "unit" };

    const sign = entry.sign === "-" || entry.innerSign ? -1 : 1;
    const readings = numbers.map((number) => {
      const scaled = possibleScales(scale, right).map((times) => {
        const factor = (times * 10 ** Number(entry.power ?? 0)) / divisor;
        const value = sign * number.value * factor;
        const step = entry.divisor ? 0 : number.step * factor;
        return { value, ...verdictOn({ value, step }, candidates, right) };
      });
      // Beside "million", nobody who types 4,000,000 means millions of millions.
      const known = right.scale > 1 && scaled.find(({ kind }) => kind !== "other");
      return known ? [known] : scaled;
    });
    const [likeliest, ...others] = readings.flat();
    const isBetter = ({ answer }) => answer === right || (answer && likeliest.kind === "other");
    const rival = likeliest.answer !== right && others.find(isBetter);
    return rival ? { kind: "ambiguous", readings: [likeliest, rival] } : likeliest;
  }

  Object.assign(lectorium, { formatNumber, judgeNumber });
})();
