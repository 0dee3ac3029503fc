"""The files that came with a handout, of which the grader has its own copies."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

# `arena build` writes this into each handout's library.
GIVEN_FILE = "handin/given_files.json"
LIBRARY_FOLDER = Path(__file__).parents[1]
HANDOUT_FOLDER = LIBRARY_FOLDER.parent


@dataclass
class Given:
    """A digest of each file as it was handed out."""

    digests: dict[str, str]  # by path in the handout
    editable: list[str]  # those of which the student's own version counts

    @classmethod
    def of(cls, files: Mapping[str, bytes], editable: Iterable[str]) -> "Given":
        """Describe these files. `editable` names those that a student may change."""
        digests = {name: _digest(content) for name, content in sorted(files.items())}
        return cls(digests, sorted(digests.keys() & editable))

    @classmethod
    def load(cls) -> "Given":
        """Read the description that came with this handout."""
        return cls(**json.loads((LIBRARY_FOLDER / GIVEN_FILE).read_bytes()))

    def dump(self) -> bytes:
        """The content of GIVEN_FILE."""
        return json.dumps(asdict(self)).encode()

    def read(self) -> dict[str, bytes]:
        """The present content of each handed-out file that still exists."""
        paths = {name: HANDOUT_FOLDER / name for name in self.digests}
        return {name: path.read_bytes() for name, path in paths.items() if path.is_file()}

    def changed(self, present: Mapping[str, bytes]) -> list[str]:
        """The names of the handed-out files that are missing from `present`, or differ there."""
        return [
            name
            for name, digest in self.digests.items()
            if name not in present or _digest(present[name]) != digest
        ]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git may change line ends
