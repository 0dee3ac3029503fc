"""Say which Python is needed. Any Python 3 can read this file, so it imports nothing of ours."""

import sys

WORDS = (
    "This handout needs Python 3.11 or newer, but this is Python {found}. Install a newer one, "
    "or choose it as the kernel, and run this again. README.md has the steps.",
    "这份作业需要 Python 3.11 或更新的版本，而现在用的是 Python {found}。"
    "请安装新版本，或者把内核换成新版本，然后重新运行。具体步骤见 README.md。",
)


class OldPython(Exception):
    """This Python is too old for the library."""

    def _render_traceback_(self) -> "list[str]":
        """IPython shows this in place of the frames."""
        return str(self).splitlines()


if sys.version_info < (3, 11):  # noqa: UP036
    _words = "\n".join(WORDS).format(found=sys.version.split()[0])
    raise OldPython(_words) if "IPython" in sys.modules else SystemExit(_words)
