"""Does a child's level set really lie inside its parent's? Compare training on KL and on Eq. 2."""

import argparse
import textwrap
from pathlib import Path

import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.figure import Figure

import doe_np as doe
from doe_np.plots import check_picture_path, draw_ellipses, save_figure

SYNSETS = """
    organism.n.01 plant.n.02 tree.n.01 oak.n.02 animal.n.01 insect.n.01 ant.n.01 bee.n.01 bird.n.01
    owl.n.01 eagle.n.01 penguin.n.01 mammal.n.01 whale.n.02 ungulate.n.01 horse.n.01 zebra.n.01
    carnivore.n.01 feline.n.01 lion.n.01 tiger.n.02 canine.n.02 dog.n.01 wolf.n.01 fox.n.01
"""


def wrong_pairs(model: doe.Model, log_eta: float) -> int:
    """How many pairs nest though false, or fail to though true."""
    mu, log_var = model.means, model.log_variances
    truth = np.eye(len(mu), dtype=bool)
    truth[tuple(model.hierarchy.closure.T)] = True
    return np.sum(doe.encapsulates(mu[:, None], log_var[:, None], mu, log_var, log_eta) != truth)


def draw(ax, model: doe.Model, title: str, log_eta: float | None = None) -> None:
    caption = draw_ellipses(ax, model, log_eta=log_eta)
    ax.set_title(title, loc="left", weight="bold")
    ax.text(0, -0.1, textwrap.fill(caption, 115), size=9, va="top", transform=ax.transAxes)


def main(synsets: list[str], seed: int, frames: int, folder: Path) -> None:
    picture, film = folder / "nested.png", folder / "nested.gif"
    check_picture_path(picture)
    hierarchy = doe.load_wordnet().among(synsets)
    history = []
    nested = doe.train(
        hierarchy, preset="nested", seed=seed, on_epoch=lambda _, m: history.append(m)
    )
    by_kl = doe.train(hierarchy, dim=2, seed=seed)
    # KL training knows of no level, so it is shown at whichever suits it best.
    level = min(range(0, -200, -1), key=lambda log_eta: wrong_pairs(by_kl, log_eta))
    print(f"Trained on KL: {wrong_pairs(by_kl, level)} pairs nest wrongly, at its best level")
    print(f"Trained on Eq. 2: {wrong_pairs(nested, nested.log_eta)} pairs nest wrongly")

    figure = Figure(figsize=(18, 7), layout="constrained")
    left, right = figure.subplots(1, 2)
    draw(left, by_kl, "Trained on KL, the paper's stand-in", level)
    draw(right, nested, "Trained on Eq. 2, the paper's definition")
    save_figure(figure, picture)
    nested.save(folder / "nested.npz")
    print(f"Saved {picture}, and the model as {folder / 'nested.npz'}", flush=True)

    figure = Figure(figsize=(10, 7))
    ax = figure.subplots(gridspec_kw={"left": 0.08, "right": 0.98, "bottom": 0.2, "top": 0.94})

    def frame(step: int) -> None:
        ax.clear()
        draw(ax, history[step], f"Step {step + 1} of {len(history)}")

    steps = (np.linspace(0, 1, max(frames, 2)) ** 2 * (len(history) - 1)).astype(int)
    print(f"Drawing {len(steps)} frames", flush=True)  # more of them early, when most moves
    FuncAnimation(figure, frame, steps, interval=200).save(film, writer="pillow", dpi=80)
    print(f"Saved {film}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--synsets", nargs="+", metavar="NAME", default=SYNSETS.split())
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--frames", type=int, default=40, help="of the animation")
    parser.add_argument("--folder", type=Path, default=Path(), help="where to save")
    try:
        main(**vars(parser.parse_args()))
    except doe.InputError as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        parser.exit(130, "\nStopped.\n")
