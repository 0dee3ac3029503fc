"""`arena --version`"""

import argparse


class ShowVersion(argparse.Action):
    """Looked up only when asked for, since that would slow every command's start."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"arena {version('lambda-arena')}")
        parser.exit()
