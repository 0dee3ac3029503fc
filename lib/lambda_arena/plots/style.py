"""How a plot looks, whether matplotlib draws it or we do."""

# From the Okabe-Ito palette. Dashes and marker shapes repeat what the colours say.
SIDE_COLOURS = ("#56b4e9", "#e69f00")
SIDE_STYLES = ("-", "--")
ALARM = "#d55e00"
NIGHT = "#171a2e"
LIGHT_INK = "#dfe3f5"


def roomy(count: int, least: int = 10) -> int:
    """An axis limit that grows in steps, so that a live plot seldom redraws its frame."""
    limit = least
    while limit < count:
        limit *= 2
    return limit
