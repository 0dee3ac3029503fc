"""Make chance repeatable, so that equal work gets equal marks."""

import os
import random
from typing import Any

_seed = random.Random.seed


def fix_chance() -> None:
    """Seed `random`, and the entropy from which numpy, `secrets` and a new `Random()` start."""
    entropy = random.Random(1)

    def seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed(self, entropy.getrandbits(64) if a is None else a, version)

    vars(os)["urandom"] = vars(random)["_urandom"] = entropy.randbytes
    random.Random.seed = seed_repeatably  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed
    random.seed(0)
