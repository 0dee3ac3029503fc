// Carries a student's work over to a corrected notebook, and lists what the correction changed.
import { fingerprint, labelOf, newId, noteCell, siteDataOf, textOf } from "./cells.js";
import { differences } from "./diffing.js";

const isLocked = (cell) => !labelOf(cell).solution && (labelOf(cell).locked || labelOf(cell).grade);

/**
 * Return the published notebook `fresh` with the answers and own cells of the student's, `mine`.
 * Its `arena_site.changes` lists what the instructor has changed, until the student has seen it.
 */
export function carryOver(mine, fresh, site) {
  const { given } = siteDataOf(mine);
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
        const note = site.say("new_stub").join("\n\n");
        const language = twin.cell_type === "code" ? "python" : "";
        followers.get(twin).push(noteCell(note, textOf(twin), language));
      }
    } else if (isWritten) {
      const { nbgrader, deletable, editable, ...metadata } = cell.metadata ?? {};
      followers.get(anchor).push({ ...cell, id: newId(), metadata });
    }
  }
  const ours = fresh.cells.flatMap((cell) => [versions.get(cell) ?? cell, ...followers.get(cell)]);
  const { version, changes: unseen = [] } = siteDataOf(mine);
  const isCorrected = given && version !== siteDataOf(fresh).version;
  const changes = isCorrected ? [...unseen, ...listChanges(mine, fresh)] : [];
  const metadata = { ...fresh.metadata, arena_site: { ...siteDataOf(fresh), changes } };
  return { ...fresh, metadata, cells: [...followers.get(null), ...ours] };
}

// Each change as {cell, heading, removed, added}: a cell's id, the heading above it, and lines.
function listChanges(mine, fresh) {
  const { given, stubs = {} } = siteDataOf(mine);
  const published = mine.cells.filter((cell) => cell.id in given);
  const twins = pair(published, fresh.cells);
  // What the cell held before the student typed in it. Where that is unknown, all of it is new.
  const asGiven = (cell) =>
    given[cell.id] === fingerprint(textOf(cell)) ? textOf(cell) : (stubs[cell.id] ?? "");
  const changes = [];
  let heading = "";
  for (const cell of fresh.cells) {
    const text = textOf(cell);
    if (cell.cell_type === "markdown") heading = text.match(/^#+ +(.+)/m)?.[1] ?? heading;
    const earlier = published.find((each) => twins.get(each) === cell);
    if (given[earlier?.id ?? cell.id] === fingerprint(text)) continue;
    const places = differences(earlier ? asGiven(earlier) : "", text);
    changes.push(...places.map((place) => ({ cell: cell.id, heading, ...place })));
  }
  for (const cell of published.filter((each) => !twins.has(each))) {
    changes.push(...differences(asGiven(cell), ""));
  }
  return changes;
}

/**
 * Whether `mine` is a copy of the notebook `fresh`: they share an answer cell, or there is none.
 * A download that has lost its answer cells is recognised by its checks.
 */
export function isVersionOf(mine, fresh) {
  const isDownload = siteDataOf(mine).problem === siteDataOf(fresh).problem;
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
