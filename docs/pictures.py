"""Redraw every picture in the docs, or only those that are named.

All take about five minutes. The last, `phrases`, trains on Wikipedia, and may download it.
"""

import runpy
import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from tutorial_pictures import BLUE, TUTORIAL

import doe_np as doe
from doe_np.exercises import catalogue, finale
from doe_np.exercises.answers import Answers
from doe_np.experiments import drawings, slides
from doe_np.experiments.sweep import Sweep
from doe_np.plots import save_figure
from doe_np.plots.playground import Playground
from doe_np.plots.style import FAINT, INK, tint

DOCS = Path(__file__).parent


def architecture():
    layers = [
        ("cli", "the doe-np command"),
        ("exercises", "the course, and its checker"),
        ("experiments", "the paper's tables, and the field's tests"),
        ("plots", "pictures"),
        ("text", "Gaussians from raw text"),
        ("api", "doe.train: presets, checkpoints, growing"),
        ("model", "densities by name, their settings and their file"),
        ("scoring", "all pairs, thresholds, reports"),
        ("data", "WordNet, readers, downloads"),
        ("learning", "losses, Adam, a minibatch, the loop"),
        ("densities   graph", "Gaussians and divergences; true and false pairs"),
        ("machine", "the compiler, and threads"),
        ("support", "errors, checks, progress, files"),
    ]
    figure = Figure(figsize=(9, 6), layout="constrained")
    ax = figure.subplots()
    for place, (folders, owns) in enumerate(layers):
        is_on_path = folders.startswith(("learning", "densities"))
        colour = tint(BLUE if is_on_path else FAINT)
        ax.barh(place, 7.6, 0.86, color=colour, ec=BLUE if is_on_path else FAINT)
        ax.text(0.15, place, folders, va="center", weight="bold", size=13, color=INK)
        ax.text(2.45, place, owns, va="center", size=13, color=INK)
    ax.annotate("", (-0.25, 12.4), (-0.25, -0.4), arrowprops={"arrowstyle": "->", "color": INK})
    ax.text(-0.55, 6, "imports only go down", rotation=90, va="center", ha="center", size=13)
    ax.text(7.75, 9.5, "the\nreading\npath", va="center", color=BLUE, weight="bold", size=13)
    ax.set(xlim=(-0.8, 8.8), ylim=(12.6, -0.6))
    ax.set_axis_off()
    return figure


def playground():
    return Playground(Figure(figsize=(11, 6.4))).figure


def lab2():
    exercises = catalogue.chosen(map(str, finale.SUPPLIES))
    passed = {each: Answers.in_file(DOCS / "teaching/solutions" / each.file) for each in exercises}
    return finale.picture(finale.train_toy(passed, seed=0), passed)


def nested():
    """The top half of the main example's picture."""
    example = runpy.run_path(str(DOCS.parent / "examples" / "wordnet_2d.py"))
    model = doe.train(doe.load_wordnet().among(example["LIVING_THINGS"].split()), preset="nested")
    model.save(DOCS / "teaching" / "living_things.npz")
    example["draw_nested"](figure := Figure(figsize=(14, 8), layout="constrained"), model)
    return figure


def figure4():
    return drawings.figure4(Sweep()).figure


def synthetic():
    return slides.synthetic(Sweep()).figure


def phrases():
    return slides.phrases(Sweep()).figure


OTHERS = [architecture, playground, lab2, nested, figure4, synthetic, phrases]
PICTURES = {draw.__name__: draw for draw in [*TUTORIAL, *OTHERS]}


def redraw(name, folder):
    with matplotlib.rc_context({"font.size": 13} if PICTURES[name] in TUTORIAL else {}):
        save_figure(PICTURES[name](), folder / f"{name}.png")


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PICTURES):
        sys.exit(f"Unknown picture {min(unknown)}; choose from {', '.join(PICTURES)}")
    for name in sys.argv[1:] or PICTURES:
        redraw(name, DOCS / "images")
        print(f"Saved {name}.png", flush=True)
