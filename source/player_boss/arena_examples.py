"""Small examples, of which feedback shows the shortest that a student's code gets wrong."""

PLAYER = 'player = Player("Hero")'


def some(rng, *lines):
    """Each of these lines, or not."""
    return "\n".join(line for line in lines if rng.random() < 0.5)


def stat(name):
    def example(rng):
        gear = some(
            rng,
            f"player.base_{name} = {rng.randint(20, 40)}",
            f'player.equip_weapon(Weapon("Axe", {rng.randint(1, 4)}, price=7))',
            f'player.equip_armor(Armor("Coat", {rng.randint(5, 9)}, price=3))',
            *[f'player.buffs.append(Buff("Mood", {rng.choice([2, -50])}, {rng.choice([3, -60])}))']
            * 2,
        )
        return f"""{PLAYER}
            {gear}
            player.get_{name}()
            player.get_{name}(), player.base_{name}"""

    return example


def spend_gold(rng):
    return f"""{PLAYER}
        {some(rng, f"player.gold = {rng.choice([0, 7, 90])}")}
        player.spend_gold({rng.choice([0, 7, 8, 50, 51, 70])})
        player.gold"""


def use_potion(rng):
    state = some(
        rng,
        "player.max_hp = 170",
        f"player.current_hp = {rng.choice([1, 60, 99])}",
        f"player.potions = {rng.choice([0, 1, 5])}",
    )
    return f"""{PLAYER}
        {state}
        player.use_potion()
        player.current_hp, player.potions"""


def add_experience(rng):
    # No award here is big enough for two levels at once, which is not graded.
    awards = [
        f"player.add_experience({rng.choice([1, 25, 49, 50, 51, 99])})"
        for _ in range(rng.randint(1, 4))
    ]
    state = some(rng, "player.current_hp = 1", 'player.buffs.append(Buff("Mood", 2, 3))')
    stats = "player.current_hp, player.max_hp, player.base_attack, player.base_defense, len(player.buffs)"
    return "\n".join([PLAYER, state, *awards, "player.level, player.experience", stats])


def choose_action(rng):
    has_twin = rng.random() < 0.2
    lines = ['boss, ogre = Boss(), Character("Ogre", 900, 1, 3)', "twin = Boss()" * has_twin]
    lines.append(some(rng, 'boss.buffs.append(Buff("Focus", 1, duration=2))'))
    for _ in range(rng.randint(1, 4)):
        hp = rng.choice([1, 100, *range(30, 301, 30), 209, 210])
        lines += [some(rng, f"boss.current_hp = {hp}"), "boss.choose_action(ogre)"]
    lines.append("sorted(str(buff) for buff in boss.buffs)")
    lines.append("ogre.current_hp, boss.base_attack, boss.base_defense")
    return "\n".join([*lines, "twin.choose_action(ogre)" * has_twin])


EXAMPLES = {
    "Player.get_attack": stat("attack"),
    "Player.get_defense": stat("defense"),
    "Player.spend_gold": spend_gold,
    "Player.use_potion": use_potion,
    "Player.add_experience": add_experience,
    "Boss.choose_action": choose_action,
}
