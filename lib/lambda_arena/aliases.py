"""Other names for what lives elsewhere: earlier releases' import paths, and notebooks' short ones."""

import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

Home = str | tuple[str, ...]
"""A module that moved, as "a.b"; a name, as "a.b:name"; or the parts of a module that was split."""

HOMES: dict[str, Home] = {
    # What notebooks call the games' parts
    "Armor": "rpg.items:Armor",
    "Buff": "rpg.items:Buff",
    "Equipment": "rpg.items:Equipment",
    "Weapon": "rpg.items:Weapon",
    "props": ("rpg.props", "rpsls.props"),
    "panels.arena": "rpg.panels:arena",
    "panels.campaign": "rpg.panels:campaign",
    "panels.duel": "rpg.panels:duel",
    "panels.replay": "rpg.panels:replay",
    "panels.rpsls": "rpsls.panels:rpsls",
    "plots.hp_band": "rpg.plots:hp_band",
    "plots.hp_comparison": "rpg.plots:hp_comparison",
    "plots.hp_curve": "rpg.plots:hp_curve",
    "plots.score_curve": "rpsls.plots:score_curve",
    "plots.weapon_wheel": "rpsls.plots:weapon_wheel",
    # Where version 0.1 kept things
    "announcements": "rpsls.announcements",
    "battle": "rpg.battle",
    "campaign": "rpg.campaign",
    "contracts": "checks.playing",
    "handin.encodings": "engine.read.encodings",
    "handin.finding": "engine.read.finding",
    "handin.gathering": "engine.repair.gathering",
    "handin.kernel": "engine.run.kernel",
    "handin.layout": ("engine.read.layout",),
    "handin.layout.Entry": "engine.read.layout:LayoutEntry",
    "handin.layout.listed": "text:listed",
    "handin.marking": ("engine.repair.attempts", "engine.score"),
    "handin.reading": "engine.read.reading",
    "handin.rejoining": "engine.repair.rejoining",
    "handin.running": ("engine.run.running", "guard.limits", "guard.outputs"),
    "handin.statements": "engine.read.statements",
    "handin.template": "engine.read.template",
    "items": "rpg.items",
    "match": "rpsls.match",
    "panels.Class": "rpg.panels:Class",
    "panels.fights": "rpg.panels.fights",
    "panels.pictures.poster": "rpg.panels.poster:poster",
    "panels.quest": "rpg.panels.quest",
    "panels.replays": "rpg.panels.replays",
    "panels.scene": "rpg.panels.scene",
    "panels.sprites": "rpg.panels.sprites",
    "panels.weapons": "rpsls.panels.weapons",
    "patching": "guard.patching",
    "plots.hp": "rpg.plots.hp",
    "plots.weapons": "rpsls.plots.weapons",
    "replay": "rpg.replay",
    "strategies": "rpg.strategies",
    "supervision": ("guard.supervision", "guard.capture", "guard.grading", "guard.clock"),
    "text.notes": "engine.notes",
    "text.verdicts": "checks.verdicts",
}


class Aliases:
    """Makes a package's aliases importable. Nothing is loaded until it is asked for.

    The table's paths are relative to the package, and a moved package takes its modules along.
    A module with aliases below it also sets `__getattr__ = aliases.forwarder(__name__)`.
    """

    def __init__(self, package: str, homes: Mapping[str, Home]) -> None:
        self._package = package
        self._homes = {f"{package}.{alias}": home for alias, home in homes.items()}
        sys.meta_path.insert(0, self)

    def forwarder(self, module: str) -> Callable[[str], Any]:
        """A `__getattr__` for this module."""
        return partial(self._attribute, module)

    def below(self, module: str) -> list[str]:
        """The aliases that are attributes of this module."""
        return [alias for alias in self._homes if alias.rpartition(".")[0] == module]

    def modules_of(self, path: str) -> list[str]:
        """Where an alias leads: nowhere if it is none, or if this copy of the package lacks it."""
        parent, _, name = path.rpartition(".")
        if path in self._homes:
            home = self._homes[path]
            parts = [home] if isinstance(home, str) else home
            modules = [f"{self._package}.{part.partition(':')[0]}" for part in parts]
        elif self.is_split(parent):
            return [part for part in self.modules_of(parent) if hasattr(_load(part), name)][:1]
        elif parent and not self._is_name(parent):
            modules = [f"{moved}.{name}" for moved in self.modules_of(parent)]
        else:
            return []
        return list(filter(_exists, modules))

    def is_split(self, path: str) -> bool:
        """Whether this alias is a module whose names now come from one or more others."""
        return isinstance(self._homes.get(path), tuple)

    def _is_name(self, path: str) -> bool:
        return ":" in self._homes.get(path, "")

    def _attribute(self, module: str, name: str) -> Any:
        path = f"{module}.{name}"
        if name == "__all__":
            return sorted({each for each in self._exports(module) if not each.startswith("_")})
        if name.startswith("__") or not (homes := self.modules_of(path)):
            why = ", in this copy of the package" if path in self._homes else ""
            message = f"module {module!r} has no attribute {name!r}{why}"
            raise AttributeError(message, name=name, obj=sys.modules[module])
        if self._is_name(path):
            value = getattr(_load(homes[0]), str(self._homes[path]).partition(":")[2])
        else:
            value = _load(path) if path in self._homes else getattr(_load(homes[0]), name)
        setattr(sys.modules[module], name, value)
        return value

    def _exports(self, module: str) -> Iterator[str]:
        for part in self.modules_of(module) if self.is_split(module) else [module]:
            names = vars(_load(part)).items()
            yield from (name for name, value in names if not isinstance(value, ModuleType))
        for alias in self.below(module):
            if (self._is_name(alias) or self.is_split(alias)) and self.modules_of(alias):
                yield alias.rpartition(".")[2]

    # What Python's import system asks of a finder and a loader.

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """Claim the import of an alias, and leave any other to Python."""
        is_ours = name.startswith(f"{self._package}.")
        if is_ours and not self._is_name(name) and self.modules_of(name):
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Let Python make an empty module, for `exec_module` to fill or replace."""

    def exec_module(self, module: ModuleType) -> None:
        """Put the real module in the alias's place, or have a split one forward its names."""
        name = module.__name__
        if self.is_split(name):
            vars(module)["__getattr__"] = self.forwarder(name)
            vars(module)["__dir__"] = lambda: module.__all__
        else:
            sys.modules[name] = _load(self.modules_of(name)[0])


def _exists(module: str) -> bool:
    try:
        return module in sys.modules or find_spec(module) is not None
    except ModuleNotFoundError:
        return False


def _load(module: str) -> ModuleType:
    __import__(module)  # unlike importlib's, this import does not count towards a check's time
    return sys.modules[module]


ALIASES = Aliases("lambda_arena", HOMES)
