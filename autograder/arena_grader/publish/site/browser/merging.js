// Carry a student's work over to a corrected notebook.

// FNV-1a, as in problems.py.
function fingerprint(text) {
  let value = 0x811c9dc5;
  for (const letter of text) value = Math.imul(value ^ letter.codePointAt(0), 0x01000193) >>> 0;
  return value;
}

const textOf = (cell) => [cell.source].flat().join("");
const labelOf = (cell) => cell.metadata?.nbgrader ?? {};
const isLocked = (cell) => !labelOf(cell).solution && (labelOf(cell).locked || labelOf(cell).grade);

/**
 * Return the published notebook `fresh` with the answers and own cells of the student's, `mine`.
 * `note` introduces the new starting code of an answer that the student has already written.
 */
export function merge(mine, fresh, note) {
  const given = mine.metadata?.arena_site?.given;
  const twins = pair(mine.cells, fresh.cells);

  function isWrittenIn(cell, twin) {
    if (isLocked(cell) || (twin && textOf(cell) === textOf(twin))) return false;
    // A notebook that came from a zip has no record of what was given.
    if (!given) return !twin || cell.cell_type === "code" || labelOf(cell).solution;
    return given[cell.id] !== fingerprint(textOf(cell));
  }

  // The student's own cells stay behind whichever of ours came before them.
  const followers = new Map([[null, []], ...fresh.cells.map((cell) => [cell, []])]);
  const versions = new Map();
  let anchor = null;
  for (const cell of mine.cells) {
    const twin = twins.get(cell);
    const isWritten = isWrittenIn(cell, twin);
    anchor = twin ?? anchor;
    if (twin && isWritten && !isLocked(twin) && twin.cell_type === cell.cell_type) {
      versions.set(twin, { ...cell, id: twin.id, metadata: twin.metadata });
      const first = given?.[cell.id];
      if (first !== undefined && first !== fingerprint(textOf(twin))) {
        const source = `${note}\n\n~~~~${twin.cell_type === "code" ? "python" : ""}\n${textOf(twin)}\n~~~~`;
        followers.get(twin).push({ cell_type: "markdown", id: newId(), metadata: {}, source });
      }
    } else if (isWritten) {
      const { nbgrader, deletable, editable, ...metadata } = cell.metadata ?? {};
      followers.get(anchor).push({ ...cell, id: newId(), metadata });
    }
  }
  const ours = fresh.cells.flatMap((cell) => [versions.get(cell) ?? cell, ...followers.get(cell)]);
  return { ...fresh, cells: [...followers.get(null), ...ours] };
}

/**
 * Whether `mine` is a copy of the notebook `fresh`: they share an answer cell, or there is none.
 * A download that has lost its answer cells is recognised by its checks.
 */
export function isVersionOf(mine, fresh) {
  const isDownload = mine.metadata?.arena_site?.problem === fresh.metadata.arena_site?.problem;
  const tells = (cell) => labelOf(cell).solution || (isDownload && labelOf(cell).grade);
  const telling = fresh.cells.filter(tells);
  return !telling.length || pair(mine.cells, telling).size > 0;
}

// Map the student's cells to the published ones: by cell id and grade id, either one, or text.
function pair(mine, fresh) {
  const byId = (a, b) => a.id === b.id;
  const byLabel = (a, b) => labelOf(a).grade_id && labelOf(a).grade_id === labelOf(b).grade_id;
  const byText = (a, b) => !labelOf(a).grade_id && textOf(a) === textOf(b);
  const twins = new Map();
  const free = new Set(fresh);
  for (const fits of [(a, b) => byId(a, b) && byLabel(a, b), byLabel, byId, byText]) {
    for (const twin of free) {
      const cell = mine.find((each) => !twins.has(each) && fits(each, twin));
      if (cell) {
        twins.set(cell, twin);
        free.delete(twin);
      }
    }
  }
  return twins;
}

const newId = () => `own-${Math.random().toString(36).slice(2)}`;
