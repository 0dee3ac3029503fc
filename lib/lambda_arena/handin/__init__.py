"""The student's own check of the file that they are about to hand in."""

from lambda_arena.aliases import ALIASES

__getattr__ = ALIASES.forwarder(__name__)
