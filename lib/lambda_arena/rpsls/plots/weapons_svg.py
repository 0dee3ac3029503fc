"""The five-point figure and the running score, as SVG."""

from collections.abc import Sequence

from lambda_arena.plots.style import SIDE_COLOURS, roomy
from lambda_arena.plots.svg import Chart, Picture, side_stroke, text, width_of
from lambda_arena.rpsls.match import VERBS, Round
from lambda_arena.rpsls.plots.facts import PLACES, RADIUS, ends, lit_pair, running_scores
from lambda_arena.text import Language
from lambda_arena.text.labels import NAMES

WIDTH, HEIGHT, SCALE = 320, 290, 112


def wheel(lit: tuple[str, str] | None, language: Language | None) -> Picture:
    parts = [_arrow(pair, "#8f97b8", 1.3) for pair in VERBS]
    for number, (name, place) in enumerate(PLACES.items()):
        centre, blue = _at(place), SIDE_COLOURS[0]
        parts.append(
            f'<circle cx="{centre.real:.1f}" cy="{centre.imag:.1f}" r="{RADIUS * SCALE:.1f}" '
            f'fill="{blue}" fill-opacity=".2" stroke="{blue}" stroke-width="2"/>'
        )
        lines = [str(number), *NAMES[name].shown(language)]
        top = centre.imag + 10 - 7 * len(lines)
        parts += [text(centre.real, top + 14 * n, words) for n, words in enumerate(lines)]
    if pair := lit_pair(lit):
        verb, middle = " · ".join(NAMES[VERBS[pair]].shown(language)), _at((0, 0))
        width = width_of(verb) + 12
        parts += [
            _arrow(pair, SIDE_COLOURS[1], 4),
            f'<rect x="{middle.real - width / 2:.1f}" y="{middle.imag - 10:.1f}" rx="5" '
            f'width="{width:.1f}" height="20" fill="{SIDE_COLOURS[1]}"/>',
            f'<g fill="black">{text(middle.real, middle.imag + 4, verb)}</g>',
        ]
    return Picture(WIDTH, HEIGHT, "".join(parts))


def score(rounds: Sequence[Round], language: Language | None) -> Picture:
    scores = running_scores(rounds)
    limits = roomy(len(rounds)), roomy(max(map(max, scores)), 5)
    chart = Chart(("round", "score"), limits, language, (460, HEIGHT), min(map(min, scores)))
    for side, who in enumerate(("you", "computer")):
        chart.line(enumerate(scores[side]), side_stroke(side), chart.say(who))
    return chart.picture()


def _at(place: tuple[float, float]) -> complex:
    return complex(WIDTH / 2 + place[0] * SCALE, 155 - place[1] * SCALE)


def _arrow(pair: tuple[str, str], colour: str, width: float) -> str:
    start, tip = map(_at, ends(pair))
    step = (tip - start) / abs(tip - start) * (7 + 2 * width)
    points = [start, tip - step, tip - step * (1 + 0.45j), tip, tip - step * (1 - 0.45j)]
    at = [f"{point.real:.1f},{point.imag:.1f}" for point in points]
    return (
        f'<path d="M{at[0]} {at[1]}" stroke="{colour}" stroke-width="{width}"/>'
        f'<path d="M{" ".join(at[2:])}z" fill="{colour}"/>'
    )
