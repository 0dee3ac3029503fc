// Runs as the slider moves, with the slider as `this`.
const [pieces, pages] = (this.steps ??= JSON.parse(this.dataset.steps));
const page = this.closest(".la-steps").querySelector(".la-page");
page.style.minHeight = `${page.offsetHeight}px`; // shrinking could move the buttons from under the mouse
page.innerHTML = pages[this.value - 1].map((index) => pieces[index]).join("");
this.parentNode.querySelector("output").value = this.value;
