// Compares two versions of a text, line by line.

/** The places where the texts differ, each as {removed, added}: two lists of lines. */
export function differences(before, after) {
  const [old, fresh] = [before, after].map((text) => (text ? text.split("\n") : []));
  // common[i][j] is the most lines that old[i:] and fresh[j:] have in common, in order.
  const common = Array.from({ length: old.length + 1 }, () => Array(fresh.length + 1).fill(0));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = fresh.length - 1; j >= 0; j--) {
      const withoutOne = Math.max(common[i + 1][j], common[i][j + 1]);
      common[i][j] = old[i] === fresh[j] ? common[i + 1][j + 1] + 1 : withoutOne;
    }
  }
  const places = [{ removed: [], added: [] }];
  for (let i = 0, j = 0; i < old.length || j < fresh.length; ) {
    if (old[i] === fresh[j]) {
      places.push({ removed: [], added: [] });
      i++;
      j++;
    } else if (j === fresh.length || (i < old.length && common[i + 1][j] >= common[i][j + 1])) {
      places.at(-1).removed.push(old[i++]);
    } else {
      places.at(-1).added.push(fresh[j++]);
    }
  }
  return places.filter(({ removed, added }) => [...removed, ...added].join("").trim());
}

/** Split two texts around what differs: each becomes [common start, its own middle, common end]. */
export function aroundDifference(before, after) {
  const [old, fresh] = [before, after].map((text) => text.match(/\w+|[^]/gu) ?? []);
  const most = Math.min(old.length, fresh.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === fresh[start]) start++;
  while (start + end < most && old.at(-1 - end) === fresh.at(-1 - end)) end++;
  return [old, fresh].map((words) => {
    const stop = words.length - end;
    return [words.slice(0, start), words.slice(start, stop), words.slice(stop)].map((part) => part.join(""));
  });
}
