// Runs once, as the standing appears, with its first element as `this`.
// Shift+Enter scrolls on to the next cell, which can leave the standing out of sight.
this.onload = null;
setTimeout(() => {
  const cell = this.closest(".jp-Cell");
  if (!cell?.nextElementSibling?.matches(".jp-mod-active")) return;
  this.parentNode.scrollIntoView({ block: "nearest" });
  // If it is taller than the window, its first lines matter most.
  this.nextElementSibling.scrollIntoView({ block: "nearest" });
}, 100);
