// Registers plugin.js as a prebuilt JupyterLab extension. A bundler would generate this file;
// written by hand, the site needs none.
(() => {
  const here = document.currentScript.src;
  let packages;
  // JupyterLab's own copy of one of its packages.
  const shared = async (name) => (await Object.values(packages[name])[0].get())();

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["lambda-arena"] = {
    init(scope) {
      packages = scope;
    },
    async get() {
      const { makePlugin } = await import(new URL("plugin.js", here));
      const plugin = await makePlugin(shared);
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
