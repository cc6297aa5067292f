// What the other scripts share. They are classic scripts, because modules do not load from file://.
// settings.js, which each build writes, comes first and supplies `lectorium.settings`.
(() => {
  "use strict";

  const PATIENCE = 30_000; // milliseconds after which a download counts as failed
  const components = [];

  const all = (selector, root = document) => [...root.querySelectorAll(selector)];

  function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  const button = (label, className, onclick) =>
    make("button", { type: "button", className, onclick }, label);

  /** One of the page's strings, with its {placeholders} filled in. */
  const text = (name, values) =>
    lectorium.settings.strings[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);

  /** Has `setUp` called once for each element that matches, now and after each `start`. */
  function enhance(selector, setUp) {
    components.push({ selector, setUp, done: new WeakSet() });
    start();
  }

  /** Call it after putting new content into the document. */
  function start(root = document) {
    for (const { selector, setUp, done } of components) {
      for (const element of all(selector, root)) {
        if (done.has(element)) continue;
        done.add(element);
        try {
          setUp(element);
        } catch (error) {
          reportError(error); // the others still start
        }
      }
    }
  }

  /** Runs a script, and gives what it passed to `receive`. Unlike fetch, it needs no server. */
  function load(address) {
    const script = make("script", { src: address });
    document.body.append(script);
    return new Promise((resolve, reject) => {
      script.onload = () => resolve(script.received);
      script.onerror = reject;
    }).finally(() => script.remove());
  }

  const receive = (data) => (document.currentScript.received = data);

  /** Loads a file of data. After each failure it calls `onFailure`, waits, and tries again. */
  async function download(address, onFailure) {
    for (let pause = 1000; ; pause = Math.min(2 * pause, PATIENCE)) {
      const slow = setTimeout(onFailure, PATIENCE);
      const data = await load(address).catch(() => null);
      clearTimeout(slow);
      if (data) return data;
      onFailure();
      await new Promise((resolve) => {
        setTimeout(resolve, pause);
        addEventListener("online", resolve, { once: true });
      });
    }
  }

  /** A modal dialog with a button that closes it. A click on its backdrop closes it too. */
  function dialog(className, ariaLabel, ...children) {
    const close = button("×", "lx-close", () => box.close());
    close.ariaLabel = text("close");
    const box = make("dialog", { className, ariaLabel }, ...children, close);
    box.addEventListener("click", ({ target }) => target === box && box.close());
    document.body.append(box);
    return box;
  }

  const base = new URL("../..", document.currentScript.src);
  Object.assign(lectorium, { all, base, button, dialog, download, enhance, load, make });
  Object.assign(lectorium, { receive, start, text });
})();
