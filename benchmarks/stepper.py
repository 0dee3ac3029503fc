"""Time the stepper's clicks in Chromium, on a loop of a million turns: python benchmarks/stepper.py"""

import sys
from pathlib import Path
from statistics import median

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from lab import chromium

CELL = """
from lambda_arena import Buff
from lambda_arena.teaching import steps

buffs = [Buff("Rage", attack_bonus=bonus) for bonus in range(8)]
with steps():
    total = 0
    for turn in range(1_000_000):
        total += buffs[turn % 8].attack_bonus
"""
# The milliseconds from each click until the next frame has been drawn.
CLICKS = """async (button, count) => {
    const times = [];
    while (times.length < count) {
        const start = performance.now();
        button.click();
        await new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)));
        times.push(performance.now() - start);
    }
    return times;
}"""


def main() -> None:
    """Click through every step, and as often on a button that does nothing."""
    shell = InteractiveShell.instance()
    with capture_output() as shown:
        shell.run_cell(CELL).raise_error()
    with chromium() as browser:
        page = browser.new_page()
        page.set_content(f"<button>Idle</button>{shown.outputs[0].data['text/html']}")
        count = int(page.locator("input").get_attribute("max")) - 1
        idle, stepping = (
            page.get_by_role("button", name=name).evaluate(CLICKS, count)
            for name in ("Idle", "Next")
        )
        assert page.locator("output").inner_text() == str(count + 1)
    print(
        f"{count} clicks: median {median(stepping):.0f} ms, slowest {max(stepping):.0f} ms; "
        f"idle button {median(idle):.0f} ms; ratio {median(stepping) / median(idle):.2f}"
    )


if __name__ == "__main__":
    main()
