"""A tree of classes, read from the classes themselves."""

from collections.abc import Sequence
from textwrap import wrap

from matplotlib.axes import Axes
from matplotlib.text import Text

from lambda_arena.plots.drawing import SIDE_COLOURS, Drawing
from lambda_arena.plots.family import Family, own_methods


class ClassTree(Drawing):
    """One box for each class and ancestor. A star marks a method that overrides another."""

    def __init__(self, ax: Axes | None, classes: Sequence[type]) -> None:
        super().__init__(ax, "en", (900, 400))
        self._family = Family(classes)
        self._leaves = 0
        self._places: dict[type, tuple[float, int]] = {}
        for root in self._family.children(object):
            self._place(root, 0)
        boxes = {each: self._box(each) for each in self._family.members}
        for each in boxes:
            if each.__base__ in boxes:
                arrow = {"arrowstyle": "-|>", "color": self.ink, "shrinkA": 9, "shrinkB": 9}
                self.ax.annotate("", (0.5, 0), (0.5, 1), boxes[each.__base__], boxes[each], arrow)
        deepest = max((depth for _, depth in self._places.values()), default=0)
        self.ax.set(xlim=(-0.6, self._leaves - 0.4), ylim=(deepest + 0.35, -0.4))
        self.ax.set_axis_off()

    def _place(self, node: type, depth: int) -> float:
        """Return the class's column: the next free one, or the middle of its children's."""
        columns = [self._place(child, depth + 1) for child in self._family.children(node)]
        if not columns:
            self._leaves += 1
        self._places[node] = (sum(columns) / len(columns) if columns else self._leaves - 1, depth)
        return self._places[node][0]

    def _box(self, node: type) -> Text:
        frame = {"boxstyle": "round,pad=0.5", "fc": (SIDE_COLOURS[0], 0.2), "ec": SIDE_COLOURS[0]}
        words = "\n".join([f"class {node.__name__}", *wrap(own_methods(node), 34)])
        return self.ax.text(
            *self._places[node], words, ha="center", va="center", size=10, bbox=frame, **self.text
        )
