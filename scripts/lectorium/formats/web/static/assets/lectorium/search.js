// The site's search: its dialog, its ranking, and the marking of words on the page that it opens.
// formats/web/search.py writes the index, with the rules of the site's language.
(() => {
  "use strict";
  const { all, base, dialog, download, enhance, make, text } = lectorium;

  const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
  const SHORTEST_STEM = 3;
  const [SATURATION, LENGTH_WEIGHT] = [1.2, 0.6]; // k1 and b of BM25
  const [HEADING, PAGE_TITLE, PHRASE] = [2.5, 0.8, 1.5]; // what a match counts for, beside the text
  const [RESULTS, EXCERPT] = [20, 170];

  function languageOf({ endings, spellings }) {
    const ending = new RegExp(`(?<=.{${SHORTEST_STEM}})(?:${endings})$`, "u");
    const rules = spellings.map(([pattern, replacement]) => [new RegExp(pattern, "gu"), replacement]);
    const known = new Map();
    function stem(word) {
      if (!known.has(word)) {
        const shorter = word.replace(ending, "");
        known.set(word, shorter === word ? word : stem(shorter));
      }
      return known.get(word);
    }
    function words(phrase) {
      const plain = phrase.normalize("NFKC").toLowerCase().replace(/['’ʼ^]/g, "");
      return rules.reduce((result, rule) => result.replace(...rule), plain).match(WORD) ?? [];
    }
    return { stem, words, stems: (phrase) => words(phrase).map(stem) };
  }

  /** A function from a query to the sections that answer it, best first. */
  function searcher(index) {
    const { stem, stems, words } = languageOf(index.language);
    const fillers = index.language.fillers.split(" ");
    const sections = index.pages.flatMap((page) =>
      page.sections.map(([anchor, title, body]) => {
        const own = { heading: stems(title), prose: stems(body), above: stems(page.title) };
        const address = page.address + (anchor && `#${anchor}`);
        return { page, anchor, title, body, address, ...own, phrase: ` ${own.prose.join(" ")} ` };
      }),
    );
    const at = new Map(sections.map((section) => [section.address, section]));
    const meanLength = sections.reduce((sum, { prose }) => sum + prose.length, 0) / sections.length;
    const counts = new Map(); // by stem, then by section
    for (const section of sections) {
      for (const word of [...section.heading, ...section.prose]) {
        if (!counts.has(word)) counts.set(word, new Map());
        counts.get(word).set(section, (counts.get(word).get(section) ?? 0) + 1);
      }
    }
    const vocabulary = [...new Set(sections.flatMap(({ title, body }) => words(`${title} ${body}`)))];

    /** A word's stem. One that the site lacks may be unfinished, and stands for all that it begins. */
    function meanings(word) {
      if (counts.has(stem(word))) return [stem(word)];
      return [...new Set(vocabulary.filter((whole) => whole.startsWith(word)).map(stem))];
    }

    function weight(section, word) {
      const count = counts.get(word).get(section) ?? 0;
      const length = 1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * section.prose.length) / meanLength;
      const rarity = Math.log(1 + sections.length / counts.get(word).size);
      const inHeading = section.heading.includes(word) ? HEADING : 0;
      const inTitle = section.above.includes(word) ? PAGE_TITLE : 0;
      return rarity * ((count * (SATURATION + 1)) / (count + SATURATION * length) + inHeading + inTitle);
    }

    /** The glossary's term that the query names, or else the shortest that has all its words. */
    function termFor(typed, wanted) {
      const joined = (list) => list.join("");
      const names = index.terms.flatMap((term) => term.names.map((name) => ({ term, name: words(name) })));
      const holds = ({ name }) => wanted.every((some) => name.some((word) => some.includes(stem(word))));
      const found =
        names.find(({ name }) => joined(name) === joined(typed)) ??
        names.find(({ name }) => stem(joined(name)) === stem(joined(typed))) ??
        names.filter(holds).sort((a, b) => a.name.length - b.name.length)[0];
      return found?.term;
    }

    return (query) => {
      const typed = words(query);
      const telling = typed.filter((word) => !fillers.includes(word));
      const wanted = (telling.length ? telling : typed).map(meanings);
      const phrase = ` ${typed.map(stem).join(" ")} `;
      const scored = sections.map((section) => {
        const weights = wanted.map((some) => Math.max(0, ...some.map((word) => weight(section, word))));
        const sum = weights.reduce((total, each) => total + each, 0);
        const together = typed.length > 1 && section.phrase.includes(phrase) ? PHRASE : 1;
        const isOwn = wanted.flat().some((word) => counts.get(word).has(section));
        const matched = isOwn ? weights.filter(Boolean).length : 0;
        return { section, matched, score: sum * together * section.page.boost };
      });
      // Where no section has every word, those with the most will do, if that is over half.
      const needed = Math.max(wanted.length / 2 + 0.1, ...scored.map(({ matched }) => matched));
      const ranked = scored
        .filter(({ matched }) => matched >= needed)
        .sort((a, b) => a.section.page.isAside - b.section.page.isAside || b.score - a.score)
        .map(({ section }) => section);
      const term = typed.length ? termFor(typed, wanted) : null;
      // Where the glossary links to a whole page, that page's best section stands for it.
      const explained = (term?.explained ?? []).map(
        (address) => ranked.find(({ page }) => page.address === address) ?? at.get(address),
      );
      const leading = term ? [...explained.slice(0, 1), at.get(term.address), ...explained] : [];
      const isWanted = (word) => stems(word).some((each) => wanted.flat().includes(each));
      return { sections: [...new Set([...leading, ...ranked])], isWanted };
    };
  }

  function marked(phrase, isWanted) {
    const parts = phrase.split(new RegExp(`(${WORD.source})`, "u"));
    return parts.map((part, index) => (index % 2 && isWanted(part) ? make("mark", {}, part) : part));
  }

  function resultItem({ page, anchor, title, body }, isWanted) {
    const found = [...`${body} ${title}`.matchAll(WORD)].filter(([word]) => isWanted(word));
    const first = found[0]?.index < body.length ? found[0].index : 0;
    const from = first < EXCERPT / 2 ? 0 : body.indexOf(" ", first - EXCERPT / 3) + 1;
    let excerpt = body.slice(from, from + EXCERPT);
    if (from + EXCERPT < body.length) excerpt = excerpt.replace(/\s+\S*$/, " …");
    const address = new URL(page.address, base);
    const forms = new Set(found.map(([word]) => word.toLowerCase()));
    if (forms.size) address.searchParams.set("h", [...forms].join(" "));
    address.hash = anchor;
    const link = make(
      "a",
      { href: address },
      make("span", { className: "lx-place" }, page.place),
      make("strong", {}, ...marked(title, isWanted)),
      make("span", {}, from ? "… " : "", ...marked(excerpt, isWanted)),
    );
    return make("li", {}, link);
  }

  function searchDialog() {
    const field = make("input", { type: "search", ariaLabel: text("search"), spellcheck: false });
    const status = make("p", { role: "status" }, text("loading"));
    const list = make("ol");
    const box = dialog("lx-search", text("search"), field, status, list);
    let search;

    function update() {
      if (!search) return;
      const { sections, isWanted } = search(field.value);
      const summary = sections.length ? "results" : field.value.trim() ? "noResults" : "typeToSearch";
      status.textContent = text(summary, { count: sections.length });
      list.replaceChildren(...sections.slice(0, RESULTS).map((found) => resultItem(found, isWanted)));
      list.scrollTop = 0;
    }

    field.placeholder = text("search");
    field.addEventListener("input", update);
    list.addEventListener("click", () => box.close());
    box.addEventListener("keydown", (event) => {
      event.stopPropagation(); // the theme has shortcuts of its own
      const stops = [field, ...all("a", list)];
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) stops[stops.indexOf(document.activeElement) + step]?.focus();
      else if (event.key === "Escape") box.close();
      else if (event.key === "Enter" && event.target === field) stops[1]?.click();
      else return;
      event.preventDefault();
    });
    const onFailure = () => (status.textContent = text("searchFailed"));
    download(new URL("assets/lectorium/search-index.js", base), onFailure).then((index) => {
      search = searcher(index);
      update();
    });
    return box;
  }

  let box;
  function open() {
    box ??= searchDialog();
    box.showModal();
    box.querySelector("input").select();
  }

  enhance(".lx-search-button", (opener) => opener.addEventListener("click", open));
  addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input:not([type=radio], [type=range]), textarea, [contenteditable]");
    const isShortcut = event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !isTyping;
    if (!isShortcut || !document.querySelector(".lx-search-button")) return;
    event.preventDefault();
    open();
  });

  // A result's address lists the words that were found.
  enhance("article", (article) => {
    const wanted = new URLSearchParams(location.search).get("h")?.split(" ");
    if (!wanted || !CSS.highlights) return;
    const found = new Highlight();
    const texts = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
    for (let node; (node = texts.nextNode()); ) {
      for (const { 0: word, index } of node.data.matchAll(WORD)) {
        if (!wanted.includes(word.toLowerCase())) continue;
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        found.add(range);
      }
    }
    CSS.highlights.set("lx-found", found);
  });
})();
