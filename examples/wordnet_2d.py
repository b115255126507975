"""Train on WordNet's nouns, test on held-out pairs, and draw the paper's Figure 4."""

import argparse

import doe_np as doe
from doe_np.experiments import train_and_test
from doe_np.plots import check_picture_path, figure4, save_figure

QUESTIONS = [("dog.n.01", "mammal.n.01"), ("paris.n.01", "city.n.01"), ("dog.n.01", "city.n.01")]


def main(subtree: str | None, synsets: list[str] | None, seed: int, output: str) -> None:
    nouns = doe.load_wordnet(subtree)
    shown = nouns.among(synsets).names if synsets else None
    check_picture_path(output)
    print(f"WordNet: {len(nouns):,} nouns and {len(nouns.closure):,} true pairs", flush=True)

    # Two dimensions to look at, with the means let off the unit circle, and fifty to believe.
    k = min(20, 82_115 // len(nouns))  # a subtree's epochs are short, so it takes more
    flat = train_and_test(nouns, preset="paper-2d", unit_means=False, epochs=80 * k, seed=seed)
    full = train_and_test(nouns, preset="paper-kl", epochs=20 * k, seed=seed)
    print(f"Held-out accuracy on {full.test_pairs:,} pairs:")
    print(f"  {flat.accuracy:.1%} in 2-D, with free means\n  {full.accuracy:.1%} in 50-D")

    print(f"The 50-D model says yes when KL is under {full.model.threshold:.0f}:")
    questions = [(name, subtree) for name in shown or nouns.names if name != subtree][:2]
    for child, parent in questions if subtree else QUESTIONS:
        answer = "yes" if full.model.is_a(child, parent) else "no"
        there, back = full.model.divergence([child, parent], [parent, child])
        print(f"  {child} is a {parent}? {answer} (KL {there:.0f}; the other way, {back:.0f})")
    print("The paper's training has no reversed pairs, so it can say yes both ways.")

    save_figure(figure4(flat.model, full.model, shown), output)
    print(f"Saved {output}")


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
