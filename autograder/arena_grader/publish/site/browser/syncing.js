// Keeps one open notebook and its stored copy equal, while other tabs may have it open too.
//
// A tab only ever stores the cells that were changed in it, and takes all others from the storage.
// So a tab that has been left behind cannot undo newer work.
import { noteCell, siteDataOf, textOf } from "./cells.js";

const WIDGET = "application/vnd.jupyter.widget-view+json";

const isEqual = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const byId = (notebook) => new Map(notebook.cells.map((cell) => [cell.id, cell]));
const textsOf = (notebook) => notebook.cells.map(textOf);

/** Saves an open notebook, and shows in it what other tabs have saved. */
export class NotebookSync {
  // As of the last sync: the notebook on screen, the stored one, and the time of the stored one.
  #lastShown;
  #lastStored;
  lastModified;
  isStored = false;

  /** `context` is JupyterLab's, and must have loaded its notebook. */
  constructor(context, storage, site) {
    Object.assign(this, { context, storage, site, model: context.model });
    // Cells have ids from format 4.5 on.
    this.model.sharedModel.nbformat_minor = Math.max(this.model.nbformatMinor, 5);
    this.#retireWidgets(this.model.cells);
    this.#lastShown = this.#lastStored = this.model.toJSON();
    this.lastModified = context.contentsModel.last_modified;
  }

  /**
   * Sync once, keeping the active cell of the notebook widget `view`.
   * Resolves to {wrote, tookEdits, hadConflict}, and rejects if the storage fails.
   */
  async run(view) {
    const outcome = { wrote: false, tookEdits: false, hadConflict: false };
    let shown;
    const record = await this.storage.update(this.context.path, (before) => {
      if (this.model.isDisposed) return null;
      let notebook = (shown = this.model.toJSON());
      outcome.wrote = !before?.content?.cells || !this.isStored || !isEqual(shown, this.#lastShown);
      if (before?.content?.cells && before.last_modified !== this.lastModified) {
        notebook = this.#merge(shown, before.content, outcome);
        outcome.tookEdits = !isEqual(textsOf(notebook), textsOf(shown));
        this.#show(notebook, shown, view);
        shown = this.model.toJSON();
      }
      return outcome.wrote && notebook;
    });
    if (!shown) return outcome;
    this.#lastShown = shown;
    this.#lastStored = record.content;
    this.lastModified = record.last_modified;
    this.isStored = true;
    if (!this.model.isDisposed) this.model.dirty = !isEqual(this.model.toJSON(), shown);
    return outcome;
  }

  /** Put another notebook in this one's place. */
  replace(notebook) {
    this.model.fromJSON(notebook);
    this.#retireWidgets(this.model.cells);
  }

  // The stored notebook, with the changes that this tab has made since the last sync.
  #merge(shown, stored, outcome) {
    const [lastShown, lastStored, ours] = [this.#lastShown, this.#lastStored, shown].map(byId);
    const isEdited = (cell, last) => !last.has(cell.id) || textOf(cell) !== textOf(last.get(cell.id));
    const cells = [];
    for (const [index, each] of stored.cells.entries()) {
      const theirs = { id: `cell-${index}`, ...each }; // an uploaded notebook may have no ids
      const mine = ours.get(theirs.id);
      if (!isEdited(theirs, lastStored)) {
        // One that this tab has deleted stays deleted.
        if (mine) cells.push(isEqual(mine, lastShown.get(mine.id)) ? theirs : mine);
        continue;
      }
      cells.push(theirs);
      if (mine && isEdited(mine, lastShown) && textOf(mine) !== textOf(theirs)) {
        const note = this.site.say("other_version").join("\n\n");
        cells.push(noteCell(note, textOf(mine), mine.cell_type === "code" ? "python" : ""));
        outcome.hadConflict = true;
      }
    }
    // A cell that was added or edited here, and is not stored, goes after the cell above it.
    let place = 0;
    for (const mine of shown.cells) {
      const found = cells.findIndex((cell) => cell.id === mine.id);
      if (found >= 0) place = found + 1;
      else if (isEdited(mine, lastShown)) cells.splice(place++, 0, mine);
    }
    const siteData = stored.metadata?.arena_site ?? shown.metadata.arena_site;
    const metadata = { ...shown.metadata, arena_site: siteData };
    return { ...shown, metadata, cells };
  }

  // Change only the cells that differ, so that the cursor and running games are not disturbed.
  #show(notebook, shown, view) {
    const { model } = this;
    const activeId = view.activeCell?.model.id;
    const [ours, lastStored] = [shown, this.#lastStored].map(byId);
    for (const [index, cell] of notebook.cells.entries()) {
      const present = [...model.cells].findIndex((each) => each.id === cell.id);
      const mine = ours.get(cell.id);
      if (present === index && mine.cell_type === cell.cell_type) {
        const isKnown = cell === mine || isEqual(cell, lastStored.get(cell.id));
        if (isKnown) continue;
        copyInto(model.cells.get(index), cell);
      } else {
        if (present >= 0) model.sharedModel.deleteCell(present);
        model.sharedModel.insertCell(index, cell);
      }
      this.#retireWidgets([model.cells.get(index)]);
    }
    model.sharedModel.deleteCellRange(notebook.cells.length, model.cells.length);
    if (siteDataOf(notebook).problem) model.setMetadata("arena_site", siteDataOf(notebook));
    const active = notebook.cells.findIndex((cell) => cell.id === activeId);
    if (active >= 0) view.activeCellIndex = active;
  }

  // A game or button from another page's Python would say "Loading widget..." for good.
  #retireWidgets(cells) {
    const data = { "text/plain": this.site.say("run_again").join("\n") };
    const note = { output_type: "display_data", data, metadata: {} };
    for (const { outputs } of cells) {
      for (let index = 0; index < outputs?.length; index++) {
        if (WIDGET in outputs.get(index).data) outputs.set(index, note);
      }
    }
  }
}

function copyInto(cellModel, cell) {
  const { sharedModel } = cellModel;
  if (sharedModel.getSource() !== textOf(cell)) sharedModel.setSource(textOf(cell));
  if (cell.cell_type === "code") {
    cellModel.outputs.fromJSON(cell.outputs);
    cellModel.executionCount = cell.execution_count;
  } else {
    cellModel.attachments.fromJSON(cell.attachments ?? {});
  }
}
