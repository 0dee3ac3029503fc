// Small helpers for cells and notebooks in their JSON form.

/** A cell's source as one string. */
export const textOf = (cell) => [cell.source].flat().join("");

/** A cell's nbgrader metadata. */
export const labelOf = (cell) => cell.metadata?.nbgrader ?? {};

/** What `arena site` recorded in a notebook: see `_site_notebook` in problems.py. */
export const siteDataOf = (notebook) => notebook.metadata?.arena_site ?? {};

/** An id for a cell that the published notebook does not have. */
export const newId = () => `own-${Math.random().toString(36).slice(2)}`;

/** Hash a text with FNV-1a, as problems.py does. */
export function fingerprint(text) {
  let value = 0x811c9dc5;
  for (const letter of text) value = Math.imul(value ^ letter.codePointAt(0), 0x01000193) >>> 0;
  return value;
}

/** Whether the student has typed anything into this copy of a published notebook. */
export function hasWork(notebook) {
  const { given = {} } = siteDataOf(notebook);
  const isTypedIn = (cell) => textOf(cell).trim() && given[cell.id] !== fingerprint(textOf(cell));
  return notebook.cells.some(isTypedIn);
}

/** A Markdown cell with a note, and below it some code that must not run. */
export function noteCell(note, code, language) {
  const source = `${note}\n\n~~~~${language}\n${code}\n~~~~`;
  return { cell_type: "markdown", id: newId(), metadata: {}, source };
}
