// What `arena site` published. A browser's cache must never hide a correction.
export class Site {
  #handouts = new Map();

  static async load(url) {
    const site = Object.assign(new Site(), { url });
    Object.assign(site, await (await site.fetch("arena-site.json")).json());
    // JupyterLite will read these lists through the cache.
    const folders = ["", ...Object.keys(site.problems).map((id) => `${id}/`)];
    await Promise.allSettled(folders.map((each) => site.fetch(`api/contents/${each}all.json`)));
    return site;
  }

  async fetch(path) {
    const address = this.url + path.split("/").map(encodeURIComponent).join("/");
    const response = await fetch(address, { cache: "no-cache" });
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    return response;
  }

  async notebook(path) {
    return (await this.fetch(`files/${path}`)).json();
  }

  // An address for the problem's zip that lasts as long as the page, or null if it is out of reach.
  handout(id) {
    if (!this.#handouts.has(id)) {
      const fetching = this.fetch(`handouts/${id}.zip`).then((response) => response.blob());
      const forget = () => (this.#handouts.delete(id), null);
      this.#handouts.set(id, fetching.then(URL.createObjectURL, forget));
    }
    return this.#handouts.get(id);
  }

  has(id) {
    return Object.hasOwn(this.problems, id);
  }

  // A line for each of the course's languages.
  say(name, values = {}) {
    return this.words[name].map((line) => line.replace(/{(\w+)}/g, (_, key) => values[key]));
  }
}
