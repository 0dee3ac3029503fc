// Runs as the panel's style sheet loads, with that element as `this`.
const panel = this.closest(".la-panel");
panel.tabIndex = -1; // so a click anywhere in the panel leaves the focus in it
panel.onkeydown = (event) => {
  // To JupyterLab a bare key is a command: M would turn this cell into Markdown, X would cut it.
  const savesOrRuns = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
  if (event.key === "Escape") panel.closest(".jp-Cell")?.focus();
  else if (!savesOrRuns) event.stopPropagation();
};
