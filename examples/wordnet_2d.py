"""Nest WordNet's nouns as ellipses. Then train on KL, with our defaults and as the paper does."""

import argparse
import textwrap
from pathlib import Path

from matplotlib.figure import Figure, SubFigure

import doe_np as doe
from doe_np import plots
from doe_np.experiments import train_and_test
from doe_np.plots.style import legible

LIVING_THINGS = """
    organism.n.01 plant.n.02 tree.n.01 oak.n.02 animal.n.01 insect.n.01 ant.n.01 bee.n.01 bird.n.01
    owl.n.01 eagle.n.01 penguin.n.01 mammal.n.01 whale.n.02 ungulate.n.01 horse.n.01 zebra.n.01
    carnivore.n.01 feline.n.01 lion.n.01 tiger.n.02 canine.n.02 dog.n.01 wolf.n.01 fox.n.01
"""
QUESTIONS = [("dog.n.01", "mammal.n.01"), ("lion.n.01", "feline.n.01"), ("dog.n.01", "bird.n.01")]


def main(subtree: str | None, synsets: list[str] | None, seed: int, output: str) -> None:
    nouns = doe.load_wordnet(subtree)
    few = part_to_draw(nouns, synsets or (None if subtree else LIVING_THINGS.split()))
    plots.check_picture_path(output)
    pairs = [(few.names[f], few.names[g]) for f, g in few.edges[:2]]
    pairs = pairs if subtree or synsets else QUESTIONS
    questions = [each for f, g in pairs for each in [(f, g), (g, f)]]
    print(f"WordNet: {len(nouns):,} nouns and {len(nouns.closure):,} true pairs", flush=True)

    print(f"\n1. {len(few)} of them, trained to nest. A yes means that one ellipse is in another.")
    nested = doe.train(few, preset="nested", seed=seed, report=False)
    for f, g in questions:
        print(f"  {f} is a {g}? {'yes' if nested.is_a(f, g) else 'no'}")
    print("This model was shown every pair, so it stores them and predicts nothing.")

    print("\n2. All of them, laid out to nest in the same way: the atlas.", flush=True)
    atlas = doe.train(nouns, preset="nested", seed=seed, report=False)
    page = Path(output).resolve().with_name(f"{Path(output).stem}_atlas.html")
    atlas.export(page)
    fit = atlas.report()
    print(f"{fit.recall:.1%} of the true pairs nest, and {fit.wrongly_accepted} of the false.")
    print(f"Saved {page}. Open it in a browser while the rest runs.")

    print("\n3. All of them again, trained on KL in 50 dimensions, with no preset.", flush=True)
    true_pairs = {(few.names[f], few.names[g]) for f, g in few.closure}
    ask(doe.train(nouns, seed=seed, report=False), questions, true_pairs)

    print("\n4. For comparison, the paper's own training, with some pairs held out.", flush=True)
    # Two dimensions to look at, with the means let off the unit circle, and fifty to believe.
    k = min(20, 82_115 // len(nouns))  # a subtree's epochs are short, so it takes more
    flat = train_and_test(nouns, preset="paper-2d", unit_means=False, epochs=40 * k, seed=seed)
    full = train_and_test(nouns, preset="paper-kl", epochs=20 * k, seed=seed)
    print(f"Held-out accuracy on {full.test_pairs:,} pairs:")
    print(f"  {flat.accuracy:.1%} in 2-D, with free means\n  {full.accuracy:.1%} in 50-D")
    print("Half of that test's pairs are true, and the rest are random. With its threshold:")
    if ask(full.model.with_threshold(full.threshold), questions, true_pairs):
        print("That training is never shown a reversed pair, or a near relative. Step 3's is.")

    figure = Figure(figsize=(14, 15), layout="constrained")
    top, bottom = figure.subfigures(2, 1, height_ratios=[8.5, 6.5], hspace=0.03)
    draw_nested(top, nested)
    draw_comparison(bottom, flat.model, full.model, synsets)
    plots.save_figure(figure, output)
    print(f"\nSaved {output}, and the atlas as {page}")


def ask(model: doe.Model, questions: list[tuple[str, str]], truth: set[tuple[str, str]]) -> int:
    """Print the model's answer to each question, and return how many are wrong."""
    print(f"It accepts a pair if its KL is under {model.threshold:.0f}.")
    wrong = 0
    for f, g in questions:
        accepts = model.is_a(f, g)
        is_right = accepts == ((f, g) in truth)
        verdict = f"{'accepted' if accepts else 'rejected'}, {'rightly' if is_right else 'wrongly'}"
        print(f"  {f} under {g}: KL {model.divergence(f, g):.0f}, {verdict}")
        wrong += not is_right
    print(f"{len(questions) - wrong} of {len(questions)} are right.")
    return wrong


def part_to_draw(nouns: doe.Hierarchy, synsets: list[str] | None) -> doe.Hierarchy:
    """These, or else the largest branches. If none is under another, the top two join them."""
    part = nouns.among(synsets or legible(nouns, 12))
    if len(part.edges):
        return part
    return nouns.among(dict.fromkeys([*legible(nouns, 2), *part.names]))


def draw_nested(figure: Figure | SubFigure, nested: doe.Model) -> None:
    left, right = figure.subplots(1, 2, width_ratios=[4, 1.1])
    captions = [plots.draw_ellipses(left, nested), plots.draw_volumes(right, nested, nested.names)]
    label(figure, "Trained to nest: the paper's definition of order, its Eq. 2", captions)


def draw_comparison(
    figure: SubFigure, flat: doe.Model, full: doe.Model, synsets: list[str] | None
) -> None:
    left, middle, right = figure.subplots(1, 3, width_ratios=[2.7, 5.6, 2.7])
    captions = [
        "Left. " + plots.draw_graph(left, flat, synsets),
        "Middle, in 2-D. " + plots.draw_ellipses(middle, flat, synsets),
        "Right, in 50-D. " + plots.draw_volumes(right, full, synsets),
    ]
    label(figure, "For comparison: the paper's own training, on KL, as in its Figure 4", captions)


def label(figure: Figure | SubFigure, title: str, captions: list[str]) -> None:
    figure.suptitle(title, x=0.01, ha="left", size=16, weight="bold")
    figure.supxlabel(textwrap.fill(" ".join(captions), 170), x=0.01, ha="left", size=10.5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--subtree", metavar="ROOT", help="train only below, say, mammal.n.01")
    parser.add_argument("--synsets", nargs="+", metavar="NAME", help="draw these")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-o", "--output", default="wordnet_2d.png", help="default: %(default)s")
    try:
        main(**vars(parser.parse_args()))
    except doe.InputError as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        parser.exit(130, "\nStopped.\n")
