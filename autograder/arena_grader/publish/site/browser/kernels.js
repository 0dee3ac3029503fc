// Adapts JupyterLite's kernels: Stop, input(), Run All, and access to the handout.
// arena_kernel.py is the kernel's half. What it needs travels in each request's metadata.

const WORDS = ["flood", "no_input", "stopped", "unreachable"];

/** Patch the kernel client and every kind of kernel, before any is started. */
export function adaptKernels({ specs, client, serviceWorker, site, work, bar }) {
  // After a forced reload the worker is registered but gets no requests, and a kernel would wait for it forever.
  const hasWorker = () => Boolean(navigator.serviceWorker?.controller);
  Object.defineProperty(serviceWorker, "enabled", { get: hasWorker });

  // Stop revokes a blob URL, the permit, which a busy kernel polls: see Stopper in arena_kernel.py.
  const permits = new Map();
  const interrupt = client.interrupt.bind(client);
  client.interrupt = (id) => {
    URL.revokeObjectURL(permits.get(id));
    permits.delete(id);
    questions.get(id)?.({ content: { value: "" } });
    return interrupt(id);
  };

  // A kernel that waits in input() cannot poll, so Stop also answers its question.
  const questions = new Map();
  serviceWorker.registerStdinHandler("kernel", (request) => {
    const id = client._getClientKernel(request.parent_header.session);
    const stopped = new Promise((answer) => questions.set(id, answer));
    return Promise.race([client.handleStdin(request), stopped]);
  });

  // The hand-in check reads files, so a click on its button also sends the notebooks.
  let handingIn = false;
  const noteClick = (event) => (handingIn ||= Boolean(event.target.closest?.(".la-hand_in button")));
  document.addEventListener("click", noteClick, true);

  async function pageState(id, message) {
    const panel = [...work.panels].find((each) => each.sessionContext.session?.kernel?.id === id);
    const problem = panel && work.problemOf(panel);
    if (!permits.has(id)) permits.set(id, URL.createObjectURL(new Blob()));
    const words = WORDS.map((name) => [name, site.say(name).join("\n")]);
    const state = { words: Object.fromEntries(words), canAsk: hasWorker() || crossOriginIsolated };
    if (site.has(problem)) Object.assign(state, { problem, handout: await site.handout(problem) });
    if (handingIn && panel && message.content.data?.content?.event === "click") {
      handingIn = false;
      state.notebooks = await work.notebooksBeside(panel);
    }
    return JSON.stringify({ ...state, permit: permits.get(id) });
  }

  const adapted = (create) => async (options) => {
    const carryOn = new Set();
    const sendMessage = (message) => {
      // JupyterLite ends Run All at any error but an interrupt, even in a cell that may raise.
      const isReply = message.header.msg_type === "execute_reply";
      if (isReply && carryOn.delete(message.parent_header.msg_id)) {
        message.metadata = { ...message.metadata, cause: "interrupt" };
      }
      options.sendMessage(message);
    };
    const kernel = await create({ ...options, sendMessage });
    kernel.ready.catch(() => kernel.isDisposed || bar.showPythonFailed());
    const handle = kernel.handleMessage.bind(kernel);
    kernel.handleMessage = async (message) => {
      const { msg_type: kind, msg_id: request } = message.header;
      if (kind === "execute_request" && !message.content.stop_on_error) carryOn.add(request);
      if (kind === "execute_request" || kind === "comm_msg") {
        message.metadata = { ...message.metadata, arena: await pageState(options.id, message) };
      }
      return handle(message);
    };
    if (site.has(options.location)) site.handout(options.location); // while Python starts
    return kernel;
  };

  // The kernel's own plug-in may register before this one, or after.
  for (const [name, create] of specs.factories) specs.factories.set(name, adapted(create));
  const register = specs.register.bind(specs);
  specs.register = (options) => register({ ...options, create: adapted(options.create) });
}
