// Draws <lx-chart> elements, also those that an explorer puts in later.
(() => {
  if (customElements.get("lx-chart")) return;

  const libraries = new Map();
  const load = (address) => {
    if (!libraries.has(address)) {
      libraries.set(address, lectorium.load(address));
      libraries.get(address).catch(() => libraries.delete(address)); // the next chart tries again
    }
    return libraries.get(address);
  };

  // Each draws a specification, and returns a function that frees what it made.
  const DRAW = {
    async plotly(place, { config, ...figure }) {
      const settings = { responsive: true, displaylogo: false, showSendToCloud: false, ...config };
      await Plotly.newPlot(place, { ...figure, config: settings });
      return () => Plotly.purge(place);
    },
    async vega(place, spec) {
      return (await vegaEmbed(place, spec, { actions: false, renderer: "svg" })).finalize;
    },
  };

  customElements.define("lx-chart", class extends HTMLElement {
    async connectedCallback() {
      await load(new URL(this.dataset.script, document.baseURI).href);
      if (!this.isConnected) return;
      const spec = JSON.parse(this.querySelector("script").textContent);
      const place = Object.assign(document.createElement("div"), { className: "lx-drawn" });
      this.append(place);
      try {
        this.free = await DRAW[this.dataset.library](place, spec);
      } catch (error) {
        place.remove(); // which brings back the still picture or the description
        throw error;
      }
    }

    disconnectedCallback() {
      this.free?.();
      this.querySelector(".lx-drawn")?.remove();
    }
  });
})();
