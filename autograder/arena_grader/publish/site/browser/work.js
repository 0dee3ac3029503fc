// A student's notebooks: saved as they type, corrected, found after a rename, downloaded and loaded.
import { hasWork, siteDataOf } from "./cells.js";
import { carryOver, isVersionOf } from "./corrections.js";
import { nameOf } from "./storage.js";
import { NotebookSync } from "./syncing.js";

const SAVE_AFTER_MS = 400;

/** The open notebooks and their copies in the browser's storage. */
export class Work {
  /** Called with the name of a message in words.toml, and its values. */
  tell = () => {};
  /** The open notebooks. */
  panels = new Set();
  #syncs = new WeakMap(); // by document context

  constructor(site, storage) {
    Object.assign(this, { site, storage });
    this.otherTabs = new BroadcastChannel(storage.name);
    this.otherTabs.onmessage = () => this.saveAll();
    // A tab may be closed once it is hidden, and may have slept through messages while it was.
    document.addEventListener("visibilitychange", () => this.saveAll());
  }

  /** Save this notebook soon after each change, and take over JupyterLab's Save and Download. */
  async watch(panel) {
    const { context } = panel;
    this.panels.add(panel);
    panel.disposed.connect(() => this.panels.delete(panel));
    await context.ready;
    if (this.#syncs.has(context)) return; // a second view of an open notebook
    this.#syncs.set(context, new NotebookSync(context, this.storage, this.site));
    context.save = async () => {
      // Without an error, JupyterLab would close an unsaved notebook.
      if (!(await this.save(panel))) throw new Error(this.site.say("not_stored").join(" "));
    };
    context.download = () => this.download(panel);
    let timer;
    context.model.contentChanged.connect(() => {
      timer ??= setTimeout(() => {
        timer = null;
        this.save(panel);
      }, SAVE_AFTER_MS);
    });
    navigator.storage?.persist?.();
    await this.save(panel);
    const id = this.problemOf(panel);
    if (id && !this.site.has(id)) this.tell("withdrawn");
  }

  /** Sync the notebook with the storage now. Resolves to whether that worked. */
  async save(panel) {
    const sync = this.#syncs.get(panel.context);
    if (!sync || panel.context.isDisposed) return true;
    try {
      await this.#followRename(panel, sync);
      const { wrote, tookEdits, hadConflict } = await sync.run(panel.content);
      if (wrote) this.otherTabs.postMessage("saved");
      if (tookEdits) this.tell(hadConflict ? "two_versions" : "other_tab");
      return true;
    } catch (error) {
      console.warn(error);
      this.tell("not_stored");
      return false;
    }
  }

  /** Sync every open notebook. Resolves to whether all of them are saved. */
  async saveAll() {
    const saved = await Promise.all([...this.panels].map((panel) => this.save(panel)));
    return saved.every(Boolean);
  }

  /** The id of the notebook's problem, by its metadata, folder or name, if it has one. */
  problemOf({ context }) {
    const mark = context.model.getMetadata("arena_site")?.problem;
    const named = Object.keys(this.site.problems).filter((id) => context.path.includes(id));
    return mark ?? named.find((id) => context.path.startsWith(`${id}/`)) ?? named[0];
  }

  /** Where the student's work on this published notebook is: elsewhere, if they renamed it. */
  async pathOfWork(path) {
    const copies = (await this.#copiesOf(path)).filter((record) => hasWork(record.content));
    return (copies.find((record) => record.path === path) ?? copies[0])?.path ?? path;
  }

  /** Bring each stored copy of a published notebook up to its published version. */
  async takeCorrections() {
    for (const [id, versions] of Object.entries(this.site.problems)) {
      // A stored folder keeps its work in sight after the problem has left the site.
      await this.storage.makeFolder(id);
      for (const [path, version] of Object.entries(versions)) {
        await this.#correct(path, version).catch(console.warn);
      }
    }
    this.otherTabs.postMessage("saved");
  }

  /** Give the student the newest state of the notebook, as a file. */
  async download(panel) {
    await this.save(panel);
    const notebook = panel.context.model.toJSON();
    // So that it opens with the student's or the grader's own Python.
    const { kernelspec, problem } = siteDataOf(notebook);
    if (kernelspec) notebook.metadata.kernelspec = kernelspec;
    const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
    const name = nameOf(panel.context.path);
    const link = { href: URL.createObjectURL(file), download: name };
    Object.assign(document.createElement("a"), link).click();
    this.tell(problem && !hasWork(notebook) ? "downloaded_blank" : "downloaded", { name });
  }

  /** Put a downloaded notebook in the open one's place. */
  async load(panel, file) {
    const { context } = panel;
    const present = context.model.toJSON();
    let notebook;
    try {
      const published = this.site.originOf(context.path, present);
      const fresh = published ? await this.site.notebook(published) : present;
      const mine = JSON.parse(await file.text());
      if (isVersionOf(mine, fresh)) notebook = carryOver(mine, fresh, this.site);
    } catch (error) {
      console.warn(error);
    }
    if (!notebook) return this.tell("not_this_problem", { name: file.name });
    if (!(await this.save(panel))) return;
    await this.storage.backUp(context.path);
    this.#syncs.get(panel.context).replace(notebook);
    this.tell("loaded", { name: file.name });
    await this.save(panel);
  }

  /** For the hand-in check: the text of this notebook and the problem's others, by name. */
  async notebooksBeside(panel) {
    await this.saveAll();
    const { path, model } = panel.context;
    const notebooks = {};
    for (const other of Object.keys(this.site.problems[this.problemOf(panel)] ?? {})) {
      if (other === this.site.originOf(path, model.toJSON())) continue;
      const stored = await this.storage.contents.get(await this.pathOfWork(other), { content: true });
      notebooks[stored.name] = JSON.stringify(stored.content);
    }
    return { ...notebooks, [nameOf(path)]: model.toString() };
  }

  async #copiesOf(path) {
    const records = await this.storage.notebooks();
    return records.filter((record) => this.site.originOf(record.path, record.content) === path);
  }

  async #correct(path, version) {
    const isOutdated = (record) => siteDataOf(record.content).version !== version;
    const copies = await this.#copiesOf(path);
    const outdated = copies.filter(isOutdated);
    if (!outdated.length && copies.some((record) => record.path === path)) return;
    const fresh = await this.site.notebook(path); // which also renews the browser's cached copy
    const correct = (record) => isOutdated(record) && carryOver(record.content, fresh, this.site);
    for (const { path } of outdated) await this.storage.update(path, correct, { backUp: true });
  }

  // If another tab has renamed this notebook, go on under the new name.
  async #followRename({ context }, sync) {
    if (await this.storage.has(context.path)) return;
    const origin = this.site.originOf(context.path, context.model.toJSON());
    const [newest] = origin && sync.isStored ? await this.#copiesOf(origin) : [];
    if (newest?.last_modified > sync.lastModified) context._updatePath(newest.path);
  }
}
