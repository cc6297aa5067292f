// Plays a deck. The speaker's view is the same page in a second window, and the two exchange
// messages, which works from file:// too.
(() => {
  "use strict";
  const { all, make } = lectorium;

  const [WIDTH, HEIGHT] = [960, 540];
  const SWIPE = 50; // pixels
  const SMALLEST = 0.5; // the factor to which text shrinks at most
  const SMALLEST_PICTURE = 150; // pixels
  const root = document.documentElement;
  const slides = all(".lx-slide");
  const [clock, time, notes] = all(".lx-speaker :is(button, time, div)");
  const speakersStep = new URLSearchParams(location.search).get("speaker");
  const isSpeaker = speakersStep !== null;
  const stepsOf = (index) => all(".lx-step", slides[index]);
  const flag = (name, isOn) => root.classList.toggle(`lx-${name}`, isOn);
  const has = (name) => root.classList.contains(`lx-${name}`);
  let [at, step] = [0, 0];
  let partner = isSpeaker ? opener : null;
  let began = Date.now();
  let typed = "";

  /** Gives the pictures the height that the text leaves, and shrinks text that does not fit. */
  function fit(slide) {
    for (const part of all(".lx-part", slide)) {
      const count = all(".lx-plot, .lx-part img", part).length;
      let spare;
      part.style.setProperty("--picture", "0px");
      for (let factor = 1; factor >= SMALLEST; factor -= 0.04) {
        part.style.zoom = factor;
        spare = part.parentElement.clientHeight / factor - part.offsetHeight;
        if (spare >= count * SMALLEST_PICTURE && part.scrollWidth <= part.clientWidth + 1) break;
      }
      part.style.setProperty("--picture", `${Math.max(spare / (count || 1) - 1, 0)}px`);
    }
  }

  function show(index, shownSteps = 0, isOwn = true) {
    at = Math.max(0, Math.min(index, slides.length - 1));
    step = Math.min(shownSteps, stepsOf(at).length);
    slides.forEach((slide, i) => {
      slide.classList.toggle("lx-current", i === at);
      slide.classList.toggle("lx-next", i === at + 1);
      slide.inert = i !== at && !has("overview");
    });
    stepsOf(at).forEach((item, i) => item.classList.toggle("lx-later", i >= step));
    notes.innerHTML = isSpeaker ? (slides[at].querySelector(".lx-notes")?.innerHTML ?? "") : "";
    const address = new URL(location);
    address.hash = slides[at].querySelector(".lx-slide-title[id]")?.id ?? slides[at].id;
    history.replaceState({ at, step }, "", address);
    if (has("overview")) slides[at].scrollIntoView({ block: "nearest" });
    if (isOwn) tell();
  }

  const send = (message) => partner?.postMessage(message, "*");
  const tell = () => send({ at, step, isBlank: has("blank") });

  function showAddressed(shownSteps) {
    const slide = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    // After a reload the place is known, even if the slide's title has been edited.
    const index = slide ? slides.indexOf(slide.closest(".lx-slide")) : (history.state?.at ?? 0);
    show(index, shownSteps);
  }

  function overview(isOn) {
    flag("overview", isOn);
    show(at, step);
  }

  const actions = {
    next() {
      if (step < stepsOf(at).length && !has("overview")) show(at, step + 1);
      else if (at < slides.length - 1) show(at + 1);
    },
    previous() {
      if (step > 0 && !has("overview")) show(at, step - 1);
      else if (at > 0) show(at - 1, Infinity);
    },
    first: () => show(0),
    last: () => show(Infinity),
    overview: () => overview(),
    close: () => overview(false),
    blank: () => (flag("blank"), tell()),
    restart: () => ((began = Date.now()), tick()),
    fullScreen: () =>
      document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen?.(),
    speaker() {
      const address = new URL(location);
      address.searchParams.set("speaker", step);
      if (!isSpeaker) partner = open(address, "lx-speaker", "width=1100,height=680");
    },
  };
  // Letters go by their place on the keyboard, so they work in any layout.
  const KEYS = {
    next: "ArrowRight ArrowDown PageDown Space",
    previous: "ArrowLeft ArrowUp PageUp Backspace",
    first: "Home",
    last: "End",
    overview: "KeyO",
    close: "Escape Enter",
    blank: "KeyB Period",
    fullScreen: "KeyF",
    speaker: "KeyS",
  };

  addEventListener("keydown", (event) => {
    const { target, key, code } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // A control keeps its keys, but not a clicker's.
    if (target.matches("input") && key === "Escape") return target.blur();
    if (target.matches("input") && !key.startsWith("Page")) return;
    if (target.matches("button, a, summary") && [" ", "Enter"].includes(key)) return;
    if (/^\d$/.test(key)) return (typed += key);
    const number = Number(typed);
    typed = "";
    if (key === "Enter" && number) return show(number - 1);
    const name = Object.keys(KEYS).find((name) => KEYS[name].split(" ").some((k) => k === code || k === key));
    if (!name) return;
    event.preventDefault();
    actions[code === "Space" && event.shiftKey ? "previous" : name]();
  });

  addEventListener("click", ({ target, detail }) => {
    const [button, slide] = [target.closest("[data-action]"), target.closest(".lx-slide")];
    if (button) actions[button.dataset.action]();
    if (button && detail) button.blur(); // or Space would press it again
    if (slide && has("overview")) {
      flag("overview", false);
      show(slides.indexOf(slide));
    }
  });

  let touch;
  addEventListener("touchstart", ({ touches, target }) => {
    const isFree = touches.length === 1 && visualViewport.scale < 1.05;
    touch = isFree && !target.closest(".lx-controls, lx-chart") ? touches[0] : null;
  });
  addEventListener("touchend", ({ changedTouches: [end] }) => {
    const [across, down] = [end.clientX - touch?.clientX, end.clientY - touch?.clientY];
    if (Math.abs(across) > Math.max(SWIPE, Math.abs(down))) actions[across < 0 ? "next" : "previous"]();
  });

  // What the speaker does to an explorer or a question happens in the other window too.
  const controls = () => all(".lx-deck :is(input, button)");
  for (const type of ["input", "change", "click"]) {
    addEventListener(type, ({ target, isTrusted }) => {
      if (!target.matches?.(type === "click" ? ".lx-deck button" : ".lx-deck input")) return;
      const { value, checked } = target;
      if (isTrusted) send({ control: controls().indexOf(target), type, value, checked });
    }, true);
  }
  addEventListener("message", ({ data, source }) => {
    if (data === "lx-speaker" && source?.opener === window) partner = source;
    if (source !== partner || data === "lx-speaker") return;
    if (data.type) {
      const control = Object.assign(controls()[data.control], { value: data.value, checked: data.checked });
      return control.dispatchEvent(new Event(data.type, { bubbles: true }));
    }
    flag("blank", data.isBlank);
    show(data.at, data.step, false);
  });

  function tick() {
    const seconds = Math.floor((Date.now() - began) / 1000);
    clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    time.textContent = new Date().toLocaleTimeString(root.lang, { timeStyle: "short" });
    send("lx-speaker"); // again and again, because the other window may have been reloaded
  }

  function resize() {
    const [across, down] = [root.clientWidth / WIDTH, root.clientHeight / HEIGHT];
    root.style.setProperty("--scale", isSpeaker ? Math.min(0.62 * across, 0.64 * down) : Math.min(across, down));
  }

  let resting;
  function wake() {
    flag("awake", true);
    clearTimeout(resting);
    resting = setTimeout(() => flag("awake", false), 3000);
  }

  const { course } = document.querySelector(".lx-deck").dataset;
  slides.forEach((slide, index) => {
    slide.append(make("footer", {}, make("span", {}, course), `${index + 1} / ${slides.length}`));
    new MutationObserver(() => fit(slide)).observe(slide, { childList: true, subtree: true });
  });
  flag("playing", true);
  flag("speaking", isSpeaker);
  addEventListener("resize", resize);
  addEventListener("hashchange", () => showAddressed(0));
  addEventListener("pointermove", wake);
  addEventListener("pointerdown", wake);
  addEventListener("load", () => slides.forEach(fit));
  document.fonts.addEventListener("loadingdone", () => slides.forEach(fit));
  if (isSpeaker) setInterval(tick, 1000);
  resize();
  wake();
  slides.forEach(fit);
  showAddressed(history.state?.step ?? Number(speakersStep));
})();
