"""The library that Lambda Arena's notebooks import.

Importing it loads no answer, no widget and no plotting library.
"""

from lambda_arena import props
from lambda_arena.aliases import ALIASES
from lambda_arena.checks import check, progress
from lambda_arena.items import Armor, Buff, Equipment, Weapon

__all__ = ["Armor", "Buff", "Equipment", "Weapon", "check", "progress", "props"]
__getattr__ = ALIASES.forwarder(__name__)
