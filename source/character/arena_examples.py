"""Small examples, of which feedback shows the shortest that a student's code gets wrong."""

BUFFS = "[(buff.name, buff.duration) for buff in hero.buffs]"


def hero(rng, most_buffs=0):
    lines = [
        f'hero = Character("Hero", {rng.choice([9, 50, 120])}, {rng.randint(1, 30)}, {rng.randint(1, 9)})'
    ]
    for _ in range(rng.randint(0, most_buffs)):
        attack, defense = rng.choices([-40, -2, 0, 1, 3], k=2)
        turns = rng.choice([0, 1, 1, 2, 2, 9])
        lines.append(
            f'hero.buffs.append(Buff("{rng.choice("AB")}", {attack}, {defense}, duration={turns}))'
        )
        if rng.random() < 0.15:
            lines.append(lines[-1])
    return "\n".join(lines)


def stat(name):
    return lambda rng: (
        f"""{hero(rng, most_buffs=3)}
        hero.get_{name}()
        hero.get_{name}(), hero.base_{name}, {BUFFS}"""
    )


def now_and_then(rng, line):
    return line if rng.random() < 0.1 else ""


def take_damage(rng):
    armored = now_and_then(rng, "hero.get_defense = lambda: 11  # as a subclass with armor might")
    hits = [
        f"hero.take_damage({rng.choice([0, 1, 5, 12, 40, 200])})" for _ in range(rng.randint(1, 2))
    ]
    return "\n".join(
        [hero(rng, most_buffs=1), armored, *hits, "hero.current_hp, hero.max_hp, hero.base_defense"]
    )


def heal(rng):
    return f"""{hero(rng)}
        hero.current_hp = {rng.choice([0, 1, 8, 9])}
        hero.heal({rng.choice([0, 1, 2, 45, 200])})
        hero.current_hp, hero.max_hp"""


def update_buffs(rng):
    return f"""{hero(rng, most_buffs=4)}
        hero.update_buffs();
        {BUFFS}
        [(buff.attack_bonus, buff.defense_bonus) for buff in hero.buffs]
        hero.base_attack, hero.base_defense"""


def magic_attack(rng):
    casts = "\n".join(["hero.magic_attack(imp)"] * rng.choice([1, 1, 2, 4]))
    return f"""{hero(rng, most_buffs=1)}
        imp = Character("Imp", {rng.choice([5, 300])}, 1, {rng.choice([0, 2, 50])})
        {now_and_then(rng, "imp.take_damage = lambda damage: 0  # as a subclass that dodges might")}
        {casts}
        imp.current_hp, imp.buffs
        [str(buff) for buff in hero.buffs]
        hero.base_attack, hero.base_defense, len(set(map(id, hero.buffs)))"""


EXAMPLES = {
    "Character.get_attack": stat("attack"),
    "Character.get_defense": stat("defense"),
    "Character.take_damage": take_damage,
    "Character.heal": heal,
    "Character.update_buffs": update_buffs,
    "Character.magic_attack": magic_attack,
}
