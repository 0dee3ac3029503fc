"""Some classes with their ancestors, and that tree as text where there is no matplotlib."""

from collections.abc import Iterator, Sequence
from inspect import isfunction


class Family:
    """These classes and their ancestors. It shows itself as an indented outline."""

    def __init__(self, classes: Sequence[type]) -> None:
        self.members = list(
            dict.fromkeys(each for leaf in classes for each in leaf.__mro__[-2::-1])
        )

    def children(self, parent: type) -> list[type]:
        """The members that inherit directly from this class."""
        return [each for each in self.members if each.__base__ is parent]

    def __repr__(self) -> str:
        return "\n".join(self._lines(object, ""))

    def _lines(self, parent: type, indent: str) -> Iterator[str]:
        for child in self.children(parent):
            yield f"{indent}class {child.__name__}: {own_methods(child)}"
            yield from self._lines(child, f"    {indent or '└── '}")


def own_methods(kind: type) -> str:
    """The public methods that a class defines itself. A star marks one that overrides another."""
    own = [name for name, member in vars(kind).items() if isfunction(member) and name[0] != "_"]
    return ", ".join(f"{name}*" if hasattr(kind.__base__, name) else name for name in own)
