// The site's JupyterLab plug-in, which connects the other modules of this folder.
import { Bar } from "./bar.js";
import { adaptKernels } from "./kernels.js";
import { Site } from "./site.js";
import { Storage, nameOf } from "./storage.js";
import { Work } from "./work.js";

/** Return the plug-in. `shared` loads JupyterLab's own copy of one of its packages. */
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
  const storageName = `arena ${site.course} ${new URL(site.url).pathname}`;
  PageConfig.setOption("contentsStorageName", storageName);

  return {
    id: "lambda-arena:site",
    autoStart: true,
    requires: [ILabShell, services.IKernelSpecs, services.IKernelClient, IServiceWorkerManager],
    // No notebook opens until this has finished.
    async activate(app, shell, specs, client, serviceWorker) {
      const storage = new Storage(storageName, app.serviceManager.contents);
      const work = new Work(site, storage);
      const bar = new Bar(app, site, work);
      const header = new Widget();
      header.id = "la-header";
      header.node.append(bar.node);
      shell.add(header, "header");
      // The header is laid out by its least height, which follows the bar's words.
      new ResizeObserver(() => {
        header.node.style.minHeight = `${bar.node.offsetHeight}px`;
        header.parent?.fit();
      }).observe(bar.node);
      work.tell = (name, values) => bar.tell(name, values);
      adaptKernels({ specs, client, serviceWorker, site, work, bar });
      app.docRegistry.addWidgetExtension("Notebook", {
        createNew(panel) {
          work.watch(panel);
          bar.watch(panel);
        },
      });
      keepSidebarShut(shell);
      try {
        await work.takeCorrections();
        storage.guardAgainstOverwriting();
        await leadLinkToWork(work, bar);
      } catch (error) {
        console.warn(error);
        bar.tell("not_stored");
      }
    },
  };
}

// A link names the published notebook. If the student has renamed theirs, open that instead.
async function leadLinkToWork(work, bar) {
  const address = new URL(location.href);
  const linked = address.searchParams.get("path");
  const path = linked && (await work.pathOfWork(linked));
  if (path === linked) return;
  address.searchParams.set("path", path);
  history.replaceState(history.state, "", address);
  bar.tell("renamed", { name: nameOf(path) });
}

// JupyterLite opens the file browser some time after a link's notebook. Only the student should.
function keepSidebarShut(shell) {
  if (!new URL(location.href).searchParams.has("path")) return;
  const shut = () => shell.leftCollapsed || shell.collapseLeft();
  shell.layoutModified.connect(shut);
  for (const kind of ["pointerdown", "keydown"]) {
    document.addEventListener(kind, () => shell.layoutModified.disconnect(shut), true);
  }
}
