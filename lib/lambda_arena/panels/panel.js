// Runs as the panel's style sheet loads, with that element as `this`.
const panel = this.closest(".la-panel");
panel.tabIndex = -1; // so a click anywhere in the panel leaves the focus in it
panel.onkeydown = (event) => {
  // To JupyterLab a bare key is a command: M would turn this cell into Markdown, X would cut it.
  const savesOrRuns = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
  if (event.key === "Escape") panel.closest(".jp-Cell")?.focus();
  else if (!savesOrRuns) event.stopPropagation();
};

// A verdict is about the notebook as it was. The kernel hears of no edit, so the page watches for one.
const notebook = panel.closest(".jp-Notebook");
const outdate = (event) => {
  if (event.target.closest?.(".cm-content")) panel.querySelector(".la-verdict")?.classList.add("la-outdated");
};
for (const kind of ["input", "paste", "cut", "drop"]) notebook?.addEventListener(kind, outdate, true);
notebook?.addEventListener("keydown", (event) => {
  // The editor handles these keys itself, with no input event.
  const command = event.ctrlKey || event.metaKey;
  const breaksLine = event.key === "Enter" && !command && !event.shiftKey && !event.altKey;
  const edits = command ? ["z", "y", "/", "[", "]"] : ["Tab"];
  if (breaksLine || ["Backspace", "Delete", ...edits].includes(event.key)) outdate(event);
}, true);

// A kernel that is shut down does not disconnect its widgets, but the toolbar's indicator shows it.
const toolbar = panel.closest(".jp-NotebookPanel");
let secondsWithoutKernel = 0;
const timer = setInterval(() => {
  const isGone = toolbar?.querySelector(".jp-Notebook-ExecutionIndicator[data-status=unknown]");
  secondsWithoutKernel = isGone ? secondsWithoutKernel + 1 : 0;
  if (secondsWithoutKernel > 1) panel.classList.add("la-stopped");
  if (!panel.isConnected) clearInterval(timer);
}, 1000);
