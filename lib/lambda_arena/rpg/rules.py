"""The game's numbers: the course's, where `arena rules` has changed them, or else these.

The build measures the last three on the model answer, in case that was changed by hand.
"""

from lambda_arena.text.setting import course_numbers

_chosen = course_numbers("character", "player_boss")

MAGIC_FACTOR: float = _chosen.get("magic_factor", 1.5)
EXHAUSTION_ATTACK: int = _chosen.get("exhaustion_attack", -5)
EXHAUSTION_DEFENSE: int = _chosen.get("exhaustion_defense", -3)
EXHAUSTION_TURNS: int = _chosen.get("exhaustion_turns", 2)

POTION_HP: int = _chosen.get("potion_hp", 50)
LEVEL_HP: int = _chosen.get("level_hp", 20)
LEVEL_ATTACK: int = _chosen.get("level_attack", 5)
LEVEL_DEFENSE: int = _chosen.get("level_defense", 2)

BOSS_HP: int = _chosen.get("boss_hp", 300)
BOSS_ATTACK: int = _chosen.get("boss_attack", 25)
BOSS_DEFENSE: int = _chosen.get("boss_defense", 10)
FRENZY_ATTACK: int = _chosen.get("frenzy_attack", 40)
FRENZY_DEFENSE: int = _chosen.get("frenzy_defense", -20)
FRENZY_TURNS: int = _chosen.get("frenzy_turns", 999)

FRENZY_PERCENT: int = _chosen.get("frenzy_percent", 70)  # of the Boss's maximum HP
XP_A_LEVEL: int = _chosen.get("xp_a_level", 50)
# Those of audits.py that the model answer fails, because the course has changed how a rule works.
WAIVED_AUDITS = tuple(_chosen.get("waived_audits", ()))
