// The student's files in the browser's storage, which all tabs of the site share.
//
// JupyterLite keeps each file as a record in IndexedDB: {path, content, last_modified, ...}.
// It reads and writes in separate steps, so one tab can overwrite what another has just saved.
// Here a read and the write that depends on it are one transaction.
const FILES = "files"; // JupyterLite's object store
const BACKUPS = "backups/";

/** The last part of a path. */
export const nameOf = (path) => path.split("/").pop();

const isNotebook = (record) => record.type === "notebook";
const hasCells = (record) => Array.isArray(record.content?.cells);

/** Reads and writes stored notebooks, and keeps backups of what JupyterLab replaces. */
export class Storage {
  /** `name` is the database's, and `contents` is JupyterLab's contents manager. */
  constructor(name, contents) {
    this.name = name;
    this.contents = contents;
  }

  /** The records of all stored notebooks but the backups, newest first. */
  async notebooks() {
    const records = await this.#transaction((files) => files.getAll(), (all) => all);
    return records
      .map(decoded)
      .filter((record) => hasCells(record) && !record.path.startsWith(BACKUPS))
      .sort((a, b) => b.last_modified.localeCompare(a.last_modified));
  }

  /** Whether anything is stored at this path. */
  has(path) {
    return this.#transaction((files) => files.count(path), Boolean);
  }

  /**
   * Store `change(record)` as the notebook at `path`, with no other tab's write in between.
   * `change` gets undefined if nothing is stored, and may return nothing to leave things alone.
   * Resolves to the record as it then is.
   */
  update(path, change, { backUp = false } = {}) {
    return this.#transaction((files) => files.get(path), (before, files) => {
      const stored = before && decoded(before);
      const content = change(stored);
      if (!content) return stored;
      if (stored && (backUp || !hasCells(stored))) putBackup(files, before);
      const after = notebookRecord(path, content, before);
      files.put(after, path);
      return after;
    });
  }

  /** Copy the stored file, or the files in the stored folder, into backups/. */
  async backUp(path, isWorthIt = () => true) {
    const isWithin = (record) => `${record.path}/`.startsWith(`${path}/`);
    const isBackup = (record) => record.path.startsWith(BACKUPS);
    const range = IDBKeyRange.bound(path, `${path}/\uffff`);
    await this.#transaction((files) => files.getAll(range), (records, files) => {
      for (const record of records.filter(isWithin)) {
        if (record.content && !isBackup(record) && isWorthIt(record)) putBackup(files, record);
      }
    });
  }

  /**
   * Back up first whenever JupyterLab replaces or deletes work: by an upload, Save As, a rename,
   * Revert to Checkpoint, or saving a text file that another tab has changed.
   */
  guardAgainstOverwriting() {
    const { contents } = this;
    const seen = new Map(); // by path, the time of the version that this page last read or wrote
    const isUnseen = (record) => isNotebook(record) || seen.get(record.path) !== record.last_modified;
    const before = (method, backUp) => {
      const original = contents[method].bind(contents);
      contents[method] = async (...given) => {
        await backUp(...given);
        return original(...given);
      };
    };
    before("save", (path, { type } = {}) => type === "directory" || this.backUp(path, isUnseen));
    before("rename", (_, newPath) => this.backUp(newPath));
    before("delete", (path) => this.backUp(path, isNotebook));
    before("restoreCheckpoint", (path) => this.backUp(path));
    for (const method of ["get", "save"]) {
      const original = contents[method].bind(contents);
      contents[method] = async (...given) => {
        const file = await original(...given);
        if (file.content !== null) seen.set(file.path, file.last_modified);
        return file;
      };
    }
  }

  /** Store a folder, so that the file browser lists it. */
  makeFolder(path) {
    return this.contents.save(path, { type: "directory", format: "json" });
  }

  // Make one request, and call `then` with its result. Resolves once all is written.
  async #transaction(request, then) {
    const database = await new Promise((resolve, reject) => {
      const opening = indexedDB.open(this.name);
      opening.onsuccess = () => resolve(opening.result);
      opening.onerror = () => reject(opening.error);
    });
    return new Promise((resolve, reject) => {
      const transaction = database.transaction(FILES, "readwrite");
      const files = transaction.objectStore(FILES);
      let result;
      request(files).onsuccess = (event) => (result = then(event.target.result, files));
      transaction.oncomplete = () => resolve(result);
      transaction.onabort = () => reject(transaction.error);
    }).finally(() => database.close());
  }
}

// JupyterLite stores a notebook as text or base64 if it was uploaded, or saved from the text editor.
function decoded(record) {
  if (!isNotebook(record) || typeof record.content !== "string") return record;
  const bytes = () => Uint8Array.from(atob(record.content), (letter) => letter.charCodeAt(0));
  try {
    const text = record.format === "base64" ? new TextDecoder().decode(bytes()) : record.content;
    return { ...record, format: "json", content: JSON.parse(text) };
  } catch {
    return record; // it is damaged, and has no cells
  }
}

function notebookRecord(path, content, before) {
  // The time also tells versions apart, so it always grows.
  const earliest = before ? Date.parse(before.last_modified) + 1 : 0;
  const time = new Date(Math.max(Date.now(), earliest)).toISOString();
  return {
    name: nameOf(path),
    path,
    created: before?.created ?? time,
    last_modified: time,
    type: "notebook",
    format: "json",
    mimetype: "application/json",
    writable: true,
    size: JSON.stringify(content).length,
    content,
  };
}

// Named by the time of the version, so that no backup replaces a different one.
function putBackup(files, record) {
  const saved = new Date(record.last_modified);
  const time = `${saved.toLocaleString("sv").replaceAll(":", ".")}.${saved.getMilliseconds()}`;
  const name = `${time} ${record.name}`;
  const folder = BACKUPS.slice(0, -1);
  files.put({ ...record, name: folder, path: folder, type: "directory", content: null }, folder);
  files.put({ ...record, name, path: BACKUPS + name }, BACKUPS + name);
}
