// The bar above the notebook: a link to the problems, a status line, Load and Download.
import { aroundDifference } from "./diffing.js";
import { nameOf } from "./storage.js";

const LONG_RUN_MS = 8000;
const LONG_START_MS = 60000;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** The bar's elements, and the message that it shows for the current notebook. */
export class Bar {
  #states = new Map(); // by panel: "starting", "slow_start", "running", or null if all is well
  #news = null;
  #hasPythonFailed = false;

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
    this.retry = this.#button("retry", async () => (await work.saveAll()) && location.reload());
    this.close = this.#button("close", () => this.#dismiss());
    this.upload = this.#button("upload", () => picker.click());
    this.download = this.#button("download", () => work.download(this.panel));
    const home = element("a", { href: `${site.url}index.html` }, ...this.#lines("problems"));
    home.onclick = async (event) => {
      event.preventDefault();
      await work.saveAll();
      location.href = home.href;
    };
    this.changes = element("div", { className: "la-changes" });
    const buttons = [this.stop, this.retry, this.close, this.upload, this.download];
    const row = element("div", { className: "la-row" }, home, this.words, ...buttons, picker);
    this.node = element("div", { id: "la-bar" }, row, this.changes);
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
      clearTimeout(timer);
      if (state === "starting") timer = setTimeout(() => set("slow_start"), LONG_START_MS);
      if (!panel.isDisposed) this.#states.set(panel, state);
      this.#show();
    };
    set("starting");
    panel.disposed.connect(() => this.#states.delete(panel));
    panel.context.pathChanged.connect(() => this.#show());
    panel.context.model.metadataChanged.connect(() => this.#show());
    panel.sessionContext.statusChanged.connect((_, status) => {
      isUp = status === "idle" || (isUp && status === "busy");
      if (isUp) this.#hasPythonFailed = false;
      set(isUp || !panel.sessionContext.session?.kernel ? null : "starting");
      const isAsking = () => panel.node.querySelector(".jp-Stdin-input");
      const remark = () => (isAsking() ? wait() : set("running"));
      const wait = () => (timer = setTimeout(remark, LONG_RUN_MS));
      if (isUp && status === "busy") wait();
    });
  }

  /** Show a message of words.toml until it is dismissed. */
  tell(name, values) {
    this.#news = [name, values];
    this.#show();
  }

  /** Say that Python could not be loaded, and offer to try again. */
  showPythonFailed() {
    this.#hasPythonFailed = true;
    this.#show();
  }

  get #siteData() {
    return this.panel?.context.model.getMetadata("arena_site") ?? {};
  }

  #dismiss() {
    if (this.#news) this.#news = null;
    else this.panel.context.model.setMetadata("arena_site", { ...this.#siteData, changes: [] });
    this.#show();
  }

  // The most urgent message, as its name and its values.
  #message() {
    const state = this.#states.get(this.panel);
    if (state === "running") return [state];
    if (this.#news) return this.#news;
    if (this.#hasPythonFailed) return ["python_failed"];
    if (this.#siteData.changes?.length) return ["corrected", { name: nameOf(this.panel.context.path) }];
    return [state ?? "stored"];
  }

  #show() {
    const { panel } = this;
    const [name, values] = this.#message();
    const lines = this.#lines(name, values);
    const text = lines.map((line) => line.textContent).join("");
    if (text !== this.words.textContent) this.words.replaceChildren(...lines);
    this.node.classList.toggle("la-news", name !== "stored" && name !== "starting");
    this.stop.hidden = name !== "running";
    this.retry.hidden = name !== "python_failed" && name !== "slow_start";
    this.close.hidden = name !== "corrected" && name !== this.#news?.[0];
    this.download.disabled = this.upload.disabled = !panel;
    const changes = name === "corrected" ? this.#siteData.changes : [];
    this.changes.replaceChildren(...changes.flatMap((each, at) => this.#change(each, changes[at - 1])));
    if (panel) this.#remember(panel.context.path);
  }

  // The lines that a correction removed and added in one place, under a link to their cell.
  #change({ cell, heading, removed, added }, previous) {
    const texts = [removed, added].map((lines) => lines.join("\n").replace(/^\n+|\n+$/g, ""));
    const versions = aroundDifference(...texts).map(([start, middle, end], index) =>
      element(index ? "ins" : "del", {}, start, element("mark", {}, middle), end),
    );
    const shown = versions.filter((version) => version.textContent);
    if (!cell || cell === previous?.cell) return shown;
    const goThere = () => {
      const view = this.panel.content;
      view.activeCellIndex = view.widgets.findIndex((each) => each.model.id === cell);
      view.scrollToItem(view.activeCellIndex, "center");
    };
    return [element("button", { onclick: goThere }, `${heading.replaceAll("`", "")} →`), ...shown];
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
