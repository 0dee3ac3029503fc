// A student's notebooks: saved as they type, corrected, downloaded and loaded again.
import { isVersionOf, merge } from "./merging.js";

const SAVE_AFTER_MS = 400;
const WIDGET = "application/vnd.jupyter.widget-view+json";
const nameOf = (path) => path.split("/").pop();

/** The open notebooks and their copies in the browser's storage. */
export class Work {
  tell = () => {};
  panels = new Set();

  constructor(app, site) {
    this.contents = app.serviceManager.contents;
    this.site = site;
  }

  /** Save this notebook soon after each change. */
  watch(panel) {
    const { context } = panel;
    this.panels.add(panel);
    panel.disposed.connect(() => this.panels.delete(panel));
    let waiting = false;
    const saveSoon = () => {
      if (waiting) return;
      waiting = true;
      setTimeout(async () => {
        const before = context.model?.toString();
        await this.save(panel);
        waiting = false;
        if (!context.isDisposed && context.model.toString() !== before) saveSoon();
      }, SAVE_AFTER_MS);
    };
    context.ready.then(() => {
      context.model.contentChanged.connect(saveSoon);
      this.#retireWidgets(context.model);
      navigator.storage?.persist?.();
      const id = this.problemOf(panel);
      if (id && !this.site.has(id)) this.tell("withdrawn");
    });
  }

  /** Save the notebook now, and tell the student if that fails. */
  async save({ context }) {
    if (context.isDisposed) return;
    try {
      await context.save();
    } catch (error) {
      // JupyterLab has asked what to do about a newer version from another tab.
      if (error.name !== "ModalCancelError" && error.name !== "ModalDuplicateError") {
        this.tell("not_stored");
      }
    }
  }

  /** The id of the notebook's problem, by its metadata, folder or name, if it has one. */
  problemOf({ context }) {
    const mark = context.model.getMetadata("arena_site")?.problem;
    const named = Object.keys(this.site.problems).filter((id) => context.path.includes(id));
    return mark ?? named.find((id) => context.path.startsWith(`${id}/`)) ?? named[0];
  }

  /** Bring each stored notebook up to its published version. */
  async takeCorrections() {
    for (const [id, versions] of Object.entries(this.site.problems)) {
      // A stored folder keeps its work in sight after the problem has left the site.
      await this.#makeFolder(id).catch(() => this.tell("not_stored"));
      for (const [path, version] of Object.entries(versions)) {
        await this.#correct(path, version).catch(console.warn);
      }
    }
  }

  async #correct(path, version) {
    const stored = await this.contents.get(path, { content: true, format: "json" });
    if (stored.content.metadata.arena_site?.version === version) return;
    const fresh = await this.site.notebook(path);
    // A file that was never saved here is only a stale one from the browser's cache.
    if (stored.last_modified.startsWith("1980")) return this.#store(path, fresh);
    await this.#backUp(path, stored.content);
    await this.#store(path, this.#merged(stored.content, fresh));
    this.tell("corrected", { name: nameOf(path) });
  }

  /** Give the student the notebook as a file. */
  async download(panel) {
    this.save(panel);
    const notebook = panel.context.model.toJSON();
    // So that it opens with the student's or the grader's own Python.
    const { kernelspec } = notebook.metadata.arena_site ?? {};
    if (kernelspec) notebook.metadata.kernelspec = kernelspec;
    const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
    const name = nameOf(panel.context.path);
    const link = { href: URL.createObjectURL(file), download: name };
    Object.assign(document.createElement("a"), link).click();
    this.tell("downloaded", { name });
  }

  /** Put a downloaded notebook in the open one's place. */
  async load(panel, file) {
    const { context } = panel;
    const present = context.model.toJSON();
    let notebook;
    try {
      const fresh = await this.site.notebook(context.path).catch(() => present);
      const mine = JSON.parse(await file.text());
      if (isVersionOf(mine, fresh)) notebook = this.#merged(mine, fresh);
    } catch (error) {
      console.warn(error);
    }
    if (!notebook) return this.tell("not_this_problem", { name: file.name });
    await this.#backUp(context.path, present);
    // Not by way of the storage, where a save that is under way could undo it.
    context.model.fromJSON(notebook);
    this.#retireWidgets(context.model);
    this.tell("loaded", { name: file.name });
    await this.save(panel);
  }

  /** For the hand-in check: the text of this notebook and the problem's others, by name. */
  async notebooksBeside(panel) {
    const notebooks = {};
    const paths = Object.keys(this.site.problems[this.problemOf(panel)] ?? {});
    for (const path of paths.length > 1 ? paths : []) {
      const stored = await this.contents.get(path, { content: true, format: "json" });
      notebooks[nameOf(path)] = JSON.stringify(stored.content);
    }
    return { ...notebooks, [nameOf(panel.context.path)]: panel.context.model.toString() };
  }

  // A game or button ended with its page's Python, and would say "Loading widget..." for good.
  #retireWidgets(model) {
    const data = { "text/plain": this.site.say("run_again").join("\n") };
    const note = { output_type: "display_data", data, metadata: {} };
    for (const { outputs } of model.cells) {
      for (let index = 0; index < outputs?.length; index++) {
        if (WIDGET in outputs.get(index).data) outputs.set(index, note);
      }
    }
  }

  #merged(mine, fresh) {
    return merge(mine, fresh, this.site.say("new_stub").join("\n\n"));
  }

  async #backUp(path, notebook) {
    const time = new Date().toLocaleString("sv").replaceAll(":", ".");
    await this.#makeFolder("backups");
    await this.#store(`backups/${time} ${nameOf(path)}`, notebook);
  }

  #makeFolder(path) {
    return this.contents.save(path, { type: "directory", format: "json" });
  }

  #store(path, content) {
    return this.contents.save(path, { type: "notebook", format: "json", content });
  }
}
