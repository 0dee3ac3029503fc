// Makes JupyterLite a place to do one course's problems.
import { Bar } from "./bar.js";
import { adaptKernels } from "./kernels.js";
import { Site } from "./site.js";
import { Work } from "./work.js";

export async function makePlugin(shared) {
  const [{ PageConfig }, { Widget }, { ILabShell }, services, { IServiceWorkerManager }] =
    await Promise.all(
      [
        "@jupyterlab/coreutils",
        "@lumino/widgets",
        "@jupyterlab/application",
        "@jupyterlite/services",
        "@jupyterlite/apputils",
      ].map(shared),
    );
  const site = await Site.load(PageConfig.getBaseUrl());
  // Changing this name would hide every student's work.
  PageConfig.setOption("contentsStorageName", `arena ${site.course} ${new URL(site.url).pathname}`);

  return {
    id: "lambda-arena:site",
    autoStart: true,
    requires: [ILabShell, services.IKernelSpecs, services.IKernelClient, IServiceWorkerManager],
    // No notebook opens until this has finished.
    async activate(app, shell, specs, client, serviceWorker) {
      const work = new Work(app, site);
      const bar = new Bar(app, site, work);
      const header = new Widget({ node: bar.node });
      shell.add(header, "header");
      const makeRoom = () => header.parent?.fit();
      bar.sheet.addEventListener("load", makeRoom);
      window.addEventListener("resize", makeRoom);
      work.tell = (name, values) => bar.tell(name, values);
      adaptKernels({ specs, client, serviceWorker, site, work });
      app.docRegistry.addWidgetExtension("Notebook", {
        createNew(panel) {
          work.watch(panel);
          bar.watch(panel);
          // JupyterLite opens the file browser along with a link's notebook.
          panel.sessionContext.ready.then(() => work.panels.size === 1 && shell.collapseLeft());
        },
      });
      await work.takeCorrections();
    },
  };
}
