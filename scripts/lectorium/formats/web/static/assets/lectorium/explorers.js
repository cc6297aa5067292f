// Explorers. Python computed every state; this only chooses among them.
(() => {
  "use strict";
  const { all, download, enhance, make, start, text } = lectorium;

  const DRAG = 6; // pixels that a finger moves sideways before a slider follows it

  function controlOf(element) {
    const inputs = all("input", element);
    const names = {
      name: element.dataset.name,
      title: element.querySelector("legend, label").textContent,
    };
    if (inputs[0].type === "radio") {
      return {
        ...names,
        labels: inputs.map((input) => input.parentElement.textContent.trim()),
        first: inputs.findIndex((input) => input.defaultChecked),
        read: () => inputs.findIndex((input) => input.checked),
        write: (position) => (inputs[position].checked = true),
      };
    }
    const [slider] = inputs;
    const labels = element.dataset.labels.split("|");
    followFinger(element, slider);
    return {
      ...names,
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

  /**
   * A browser's slider jumps to any finger that lands on it, even one that scrolls the page. So on
   * a touch screen the style sheet sends pointers to its parent, and only taps and drags move it.
   */
  function followFinger(parent, slider) {
    let origin, isDragging;
    function move({ clientX }, type) {
      const { left, width } = slider.getBoundingClientRect();
      slider.value = Math.round(((clientX - left) / width) * slider.max);
      slider.dispatchEvent(new Event(type, { bubbles: true }));
    }
    parent.onpointerdown = (event) => {
      if (event.target !== parent || event.clientY < slider.getBoundingClientRect().top) return;
      [origin, isDragging] = [event, false];
      parent.setPointerCapture(event.pointerId);
    };
    parent.onpointermove = (event) => {
      if (!origin) return;
      const [across, down] = [event.clientX - origin.clientX, event.clientY - origin.clientY];
      isDragging ||= Math.abs(across) > Math.max(DRAG, Math.abs(down));
      if (isDragging) move(event, "input");
    };
    parent.onpointerup = (event) => origin && move(event, "change");
    parent.onlostpointercapture = () => (origin = null);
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
    const heights = trials.map((trial) => trial.offsetHeight);
    trials.forEach((trial) => trial.remove());
    stage.style.minHeight = `${Math.max(...heights) + 1}px`;
  }

  const typeable = (label) => label.replace("−", "-");

  /** Settings in the address are labels, which still mean the same after the grid has changed. */
  function readAddress(id, controls) {
    const query = new URLSearchParams(location.search);
    for (const { name, labels, write } of controls) {
      const position = labels.map(typeable).indexOf(query.get(`${id}.${name}`));
      if (position >= 0) write(position);
    }
  }

  function writeAddress(id, controls, hasAnchor) {
    const address = new URL(location);
    for (const { name, labels, first, read } of controls) {
      if (read() === first) address.searchParams.delete(`${id}.${name}`);
      else address.searchParams.set(`${id}.${name}`, typeable(labels[read()]));
    }
    // So that the link opens at the explorer. Outside an article, the fragment is not ours.
    if (hasAnchor) address.hash = id;
    history.replaceState(history.state, "", address);
  }

  enhance(".lx-explorer", (explorer) => {
    const stage = explorer.querySelector(".lx-state");
    const panel = explorer.querySelector(".lx-controls");
    const figure = explorer.closest("figure");
    const caption = figure?.querySelector("figcaption .lx-caption");
    const source = new URL(explorer.dataset.states, location);
    const id = figure?.id || explorer.id;
    const controls = all(".lx-control", panel).map(controlOf);
    const status = make("p", { className: "lx-unseen", role: "status" });
    const indexOf = (position) =>
      controls.reduce((index, control) => index * control.labels.length + position(control), 0);
    const chosen = () => indexOf((control) => control.read());
    const first = indexOf((control) => control.first);
    const descriptions = all(".lx-plot", stage).map((plot) => plot.ariaLabel);
    let states, isRequested, hasFailed;
    let shown = first;

    async function load() {
      if (isRequested) return;
      isRequested = true;
      states = await download(source, () => {
        hasFailed = true;
        update();
      });
      let width;
      new ResizeObserver(([{ contentRect }]) => {
        if (contentRect.width !== width) requestAnimationFrame(() => reserveHeight(stage, states));
        width = contentRect.width;
      }).observe(explorer);
      update();
    }

    function show(index) {
      if (index === shown) return;
      // Unlike innerHTML, this runs an output's scripts.
      stage.replaceChildren(new Range().createContextualFragment(states[(shown = index)]));
      for (const next of all(".lx-next-caption", stage)) {
        caption?.replaceChildren(...next.childNodes);
        next.remove();
      }
      start(stage);
    }

    function announce() {
      const settings = controls.map(({ title, labels, read }) => `${title}: ${labels[read()]}`);
      const summary = text("settingsShown", { settings: settings.join("; ") });
      const sentences = all(".lx-sentence, .lx-text", stage).map((part) => part.textContent);
      status.textContent = [summary, ...sentences].join(" ");
      // A description that does not follow the state is of the first, and may be false of this one.
      for (const plot of shown === first ? [] : all(".lx-plot", stage)) {
        if (!descriptions.includes(plot.ariaLabel)) continue;
        plot.ariaLabel = `${summary} ${text("atFirstSettings", { description: plot.ariaLabel })}`;
      }
    }

    function update() {
      controls.forEach((control) => control.write(control.read()));
      const isWaiting = !states && chosen() !== shown;
      explorer.classList.toggle("lx-waiting", isWaiting);
      if (isWaiting) {
        stage.dataset.notice = status.textContent = text(hasFailed ? "statesFailed" : "loading");
        load();
      } else if (chosen() !== shown || stage.dataset.notice) {
        delete stage.dataset.notice;
        show(chosen());
        announce();
      }
    }

    function commit() {
      update();
      writeAddress(id, controls, explorer.matches("article *"));
    }

    panel.append(status);
    panel.addEventListener("input", update);
    panel.addEventListener("change", commit);
    panel.addEventListener("focusin", load);
    panel.querySelector(".lx-reset").addEventListener("click", () => {
      controls.forEach((control) => control.write(control.first));
      commit();
    });
    all(":disabled", panel).forEach((input) => (input.disabled = false));
    readAddress(id, controls);
    update();
    new IntersectionObserver((sightings) => sightings.some((s) => s.isIntersecting) && load(), {
      rootMargin: "300px",
    }).observe(explorer);
    // The prose describes the first state.
    addEventListener("beforeprint", () => show(first));
    addEventListener("afterprint", () => states && show(chosen()));
  });
})();
