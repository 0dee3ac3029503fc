"""A click against redrawing a new figure in an Output, in a real kernel: python benchmarks/panels.py"""

from statistics import median
from time import perf_counter


def milliseconds(action) -> float:
    start = perf_counter()
    action()
    return (perf_counter() - start) * 1000


def measure() -> None:
    import ipywidgets
    from matplotlib import pyplot

    from lambda_arena import panels, plots
    from lambda_arena.reference import rpsls
    from lambda_arena.reference.character import Character

    output = ipywidgets.Output()

    def redraw(plot, history) -> None:
        with output:
            output.clear_output(wait=True)
            plot(history, ax=pyplot.subplots(figsize=(7, 3.2))[1])
            pyplot.show()

    duel = panels.duel(Character)
    for hp, _, defense in duel.stats:  # a fight that lasts
        hp.value, defense.value = 300, 14
    match = panels.rpsls(rpsls.choice_result, rpsls.random_computer_choice)
    match.opponent.value = 1
    games = [
        ("duel", duel.buttons["attack"], 2, lambda: redraw(plots.hp_curve, duel.history)),
        ("rpsls", match.buttons["rock"], 1, lambda: redraw(plots.score_curve, match.game.rounds)),
    ]
    for name, button, turns_a_click, baseline in games:
        times = [
            (milliseconds(button.click), milliseconds(baseline))
            for _ in range(220 // turns_a_click)
        ]
        for first in (0, 190):
            window = times[first // turns_a_click : (first + 20) // turns_a_click]
            click, figure = map(median, zip(*window, strict=True))
            print(
                f"{name:5} turns {first + 1:3}-{first + 20:3}: click {click:4.1f} ms, "
                f"new figure {figure:4.1f} ms, ratio {click / figure:.2f}"
            )
    assert len(duel.history["turns"]) == len(match.game.rounds) == 220


def main() -> None:
    from pathlib import Path

    from jupyter_client.manager import run_kernel

    def relay(message) -> None:
        content = message["content"]
        print(content.get("text", "") + "\n".join(content.get("traceback", [])), end="")

    with run_kernel(cwd=Path(__file__).parent) as kernel:
        kernel.execute_interactive("import panels; panels.measure()", output_hook=relay)


if __name__ == "__main__":
    main()
