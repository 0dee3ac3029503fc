"""nbgrader's settings, from the places where nbgrader looks and in its order."""

import os
from pathlib import Path

from traitlets.config import Config
from traitlets.config.loader import JSONFileConfigLoader, PyFileConfigLoader

from arena_grader.formats.errors import ArenaError

CONFIG_NAME = "nbgrader_config.py"
_STEM = CONFIG_NAME.removesuffix(".py")


def jupyters_config() -> Config:
    """Read the config in the folders that `jupyter --paths` lists. The first folder wins."""
    from jupyter_core.paths import jupyter_config_dir, jupyter_config_path  # Gradescope lacks it

    folders = jupyter_config_path()
    if jupyter_config_dir() not in folders:
        folders.insert(0, jupyter_config_dir())
    config = Config()
    for stem in ("jupyter_config", _STEM):
        for folder in reversed(folders):
            config.merge(config_in(Path(folder), stem))
    return config


def config_in(folder: Path, stem: str = _STEM) -> Config:
    """Read one folder's .py and .json config files of this name."""
    config = Config()
    for ending, loader in ((".py", PyFileConfigLoader), (".json", JSONFileConfigLoader)):
        path = folder / f"{stem}{ending}"
        if not os.path.isfile(path):  # noqa: PTH113  # Path.is_file fails on a closed folder
            continue
        try:
            config.merge(loader(path.name, path=str(folder)).load_config())
        except Exception as error:
            raise ArenaError(f"{path} fails: {type(error).__name__}: {error}") from None
    return config
