// The bar above the notebook: a link to the problems, a status line, Load and Download.
const PATIENCE_MS = 8000;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** The bar's elements, and the message that it shows for the current notebook. */
export class Bar {
  #states = new Map(); // by panel: "starting", "running", or nothing to remark on
  #news = null;

  constructor(app, site, work) {
    Object.assign(this, { app, site });
    const href = new URL("bar.css", import.meta.url);
    document.head.append(element("link", { rel: "stylesheet", href }));
    const picker = element("input", { type: "file", accept: ".ipynb", hidden: true });
    picker.onchange = async () => {
      if (picker.files[0]) await work.load(this.panel, picker.files[0]);
      picker.value = "";
    };
    this.words = element("div", { className: "la-words", role: "status" });
    this.stop = this.#button("stop", () => this.panel.sessionContext.session?.kernel?.interrupt());
    this.close = this.#button("close", () => this.tell(null));
    this.upload = this.#button("upload", () => picker.click());
    this.download = this.#button("download", () => work.download(this.panel));
    const home = element("a", { href: `${site.url}index.html` }, ...this.#lines("problems"));
    home.onclick = async (event) => {
      event.preventDefault();
      await Promise.all([...work.panels].map((panel) => work.save(panel)));
      location.href = home.href;
    };
    const parts = [home, this.words, this.stop, this.close, this.upload, this.download, picker];
    this.node = element("div", { id: "la-bar" }, ...parts);
    app.shell.currentChanged.connect(() => this.#show());
    this.#show();
  }

  /** The notebook in front, or null. */
  get panel() {
    const widget = this.app.shell.currentWidget;
    return this.#states.has(widget) ? widget : null;
  }

  /** Follow the state of this notebook's kernel. */
  watch(panel) {
    let timer, isUp;
    const set = (state) => {
      if (!panel.isDisposed) this.#states.set(panel, state);
      this.#show();
    };
    set("starting");
    panel.disposed.connect(() => this.#states.delete(panel));
    panel.context.pathChanged.connect(() => this.#show());
    panel.sessionContext.statusChanged.connect((_, status) => {
      clearTimeout(timer);
      isUp = status === "idle" || (isUp && status === "busy");
      set(isUp || !panel.sessionContext.session?.kernel ? null : "starting");
      const isAsking = () => panel.node.querySelector(".jp-Stdin-input");
      const remark = () => (isAsking() ? wait() : set("running"));
      const wait = () => (timer = setTimeout(remark, PATIENCE_MS));
      if (isUp && status === "busy") wait();
    });
  }

  /** Show a message of words.toml until it is dismissed. */
  tell(name, values) {
    this.#news = name && [name, values];
    this.#show();
  }

  #show() {
    const { panel } = this;
    const state = this.#states.get(panel);
    const news = state === "running" ? [state] : this.#news;
    const lines = this.#lines(...(news ?? [state ?? "stored"]));
    const text = lines.map((line) => line.textContent).join("");
    if (text !== this.words.textContent) this.words.replaceChildren(...lines);
    this.node.classList.toggle("la-news", Boolean(news));
    this.stop.hidden = state !== "running";
    this.close.hidden = !news || state === "running";
    this.download.disabled = this.upload.disabled = !panel;
    if (panel) this.#remember(panel.context.path);
  }

  // So that a reload or a bookmark opens the same notebook.
  #remember(path) {
    const address = new URL(location.href);
    if (address.searchParams.get("path") === path) return;
    address.searchParams.set("path", path);
    history.replaceState(history.state, "", address);
  }

  #button(name, onclick) {
    return element("button", { className: `la-${name}`, onclick }, ...this.#lines(name));
  }

  #lines(name, values) {
    return this.site.say(name, values).map((line) => element("span", {}, `${line} `));
  }
}
