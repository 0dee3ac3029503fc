// Reads what `arena site` published: the problems, their files and the page's words.
import { siteDataOf } from "./cells.js";

/** The published site. It has the fields of arena-site.json: `course`, `problems` and `words`. */
export class Site {
  #handouts = new Map();

  /** Read the site at this address. */
  static async load(url) {
    const site = Object.assign(new Site(), { url });
    Object.assign(site, await (await site.fetch("arena-site.json")).json());
    // JupyterLite will read these lists through the cache.
    const folders = ["", ...Object.keys(site.problems).map((id) => `${id}/`)];
    await Promise.allSettled(folders.map((each) => site.fetch(`api/contents/${each}all.json`)));
    return site;
  }

  /** Fetch one of its files, past the cache, which must never hide a correction. */
  async fetch(path) {
    const address = this.url + path.split("/").map(encodeURIComponent).join("/");
    const response = await fetch(address, { cache: "no-cache" });
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    return response;
  }

  /** The notebook at this path, as it is published now. */
  async notebook(path) {
    return (await this.fetch(`files/${path}`)).json();
  }

  /** A blob URL of the problem's zip, or null if it cannot be fetched. */
  handout(id) {
    if (!this.#handouts.has(id)) {
      const fetching = this.fetch(`handouts/${id}.zip`).then((response) => response.blob());
      const forget = () => (this.#handouts.delete(id), null);
      this.#handouts.set(id, fetching.then(URL.createObjectURL, forget));
    }
    return this.#handouts.get(id);
  }

  /** Whether this problem is on the site. */
  has(id) {
    return Object.hasOwn(this.problems, id);
  }

  /** The path of the published notebook that the one at `path` is, or is a renamed copy of. */
  originOf(path, notebook) {
    const isPublished = Object.values(this.problems).some((each) => Object.hasOwn(each, path));
    if (isPublished) return path;
    const { problem, path: recorded, version } = siteDataOf(notebook);
    const versions = this.has(problem) ? this.problems[problem] : {};
    const paths = Object.keys(versions);
    if (recorded) return paths.find((each) => each === recorded);
    // Earlier sites recorded no path.
    return paths.find((each) => paths.length === 1 || versions[each] === version);
  }

  /** A message of words.toml with its values filled in: one line for each language. */
  say(name, values = {}) {
    return this.words[name].map((line) => line.replace(/{(\w+)}/g, (_, key) => values[key]));
  }
}
