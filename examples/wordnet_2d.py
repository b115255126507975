"""Train on WordNet's nouns, test on held-out pairs, and draw the paper's Figure 4."""

import argparse

import doe_np as doe
from doe_np.experiments import train_and_test
from doe_np.plots import check_picture_path, figure4, save_figure


def main(subtree: str | None, synsets: list[str] | None, seed: int, output: str) -> None:
    nouns = doe.load_wordnet(subtree)
    shown = nouns.among(synsets).names if synsets else None
    check_picture_path(output)
    print(f"WordNet: {len(nouns):,} nouns and {len(nouns.closure):,} true pairs", flush=True)

    # Two dimensions to look at, and fifty to believe. A subtree's epochs are short, so take more.
    repeats = min(20, 82_115 // len(nouns))
    flat = train_and_test(nouns, preset="paper-2d", epochs=80 * repeats, seed=seed)
    full = train_and_test(nouns, preset="paper-kl", epochs=20 * repeats, seed=seed)
    print(f"Held-out accuracy: {flat.accuracy:.1%} in 2-D, and {full.accuracy:.1%} in 50-D")

    pairs = [("dog.n.01", "mammal.n.01"), ("paris.n.01", "city.n.01"), ("dog.n.01", "city.n.01")]
    if subtree:
        pairs = [(name, subtree) for name in shown or nouns.names if name != subtree][:2]
    for pair in pairs:
        for child, parent in (pair, pair[::-1]):
            answer = "yes" if full.model.is_a(child, parent) else "no"
            print(
                f"  {child} is a {parent}? {answer} (KL {full.model.divergence(child, parent):.0f})"
            )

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
