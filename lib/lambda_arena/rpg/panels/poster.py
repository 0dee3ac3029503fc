"""A fight's opening scene as a picture, for where there is no kernel."""

from collections.abc import Sequence
from typing import Any

from matplotlib.colors import to_rgba

from lambda_arena.panels.pictures import LivePicture
from lambda_arena.plots.drawing import NIGHT, SIDE_COLOURS, Drawing
from lambda_arena.rpg.battle import History
from lambda_arena.rpg.panels.sprites import PALETTE, SPRITES
from lambda_arena.text import Language


def poster(
    title: str, history: History | None, sprites: Sequence[str], language: Language
) -> bytes:
    """The two sprites, with their names and HP, as a PNG."""
    picture = LivePicture(7.2, 2.2, dpi=100)
    drawing = Drawing(picture.axes(0, 0, 1, 1), language)
    ax = drawing.ax
    ax.set_axis_off()
    style: dict[str, Any] = drawing.text | {"ha": "center", "va": "center"}
    ax.text(72, 30, "λ " + drawing.say(title), size=18, **style)
    ax.text(72, 20, drawing.say("still"), size=9, **style)
    for side, (sprite, middle) in enumerate(zip(sprites, (22, 122), strict=True)):
        pixels = [
            [to_rgba(PALETTE.get(letter, NIGHT)) for letter in row] for row in SPRITES[sprite]
        ]
        ax.imshow(pixels, extent=(middle - 13, middle + 13, 15, 41), interpolation="nearest")
        if history:
            state, name = history["start"][side], drawing.names(history["names"])[side]
            ax.barh(11, 32, height=2, left=middle - 16, color=SIDE_COLOURS[side])
            ax.text(middle, 6, f"{name}  {state['hp']} / {state['max_hp']}", size=9, **style)
    ax.set(xlim=(0, 144), ylim=(0, 44))
    return picture.png()
