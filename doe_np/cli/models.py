"""Commands that make a model, ask it questions and draw it."""

from pathlib import Path
from typing import Any

import click

from doe_np import api
from doe_np.checks import InputError
from doe_np.data.files import check_writable
from doe_np.data.wordnet import load_wordnet
from doe_np.hierarchy import Hierarchy
from doe_np.model import load
from doe_np.presets import PRESETS


@click.command()
@click.argument("source")
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model file to write.")
@click.option("--preset", metavar="NAME", help=f"One of {', '.join(PRESETS)}.")
@click.option("--dim", type=int, help="Dimensions. [default: 50, or the preset's]")
@click.option("--epochs", type=int, help="[default: to suit the hierarchy, or the preset's]")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--threads", type=int, help="The most to use. [default: all]")
@click.option("--no-closure", is_flag=True, help="Learn from the edges, and nothing they imply.")
def train(source: str, output: str, no_closure: bool, **options: Any) -> None:
    """Train a model on SOURCE: wordnet, or a subtree such as wordnet:mammal.n.01."""
    check_writable(output)
    given = {name: value for name, value in options.items() if value is not None}
    model = api.train(_read_source(source), closure=not no_closure, **given)
    model.save(output)
    concepts, dim = model.means.shape
    click.echo(f"Saved {concepts:,} concepts in {dim} dimensions to {output}")


def _read_source(source: str) -> Hierarchy:
    kind, colon, root = source.partition(":")
    if kind != "wordnet":
        raise InputError(
            f"unknown source {source!r}; use wordnet, or a subtree such as wordnet:mammal.n.01. "
            "For a hierarchy of your own, use doe.Hierarchy.from_edges in Python"
        )
    return load_wordnet(root if colon else None)


@click.command("is-a")
@click.argument("model_file", metavar="MODEL")
@click.argument("child")
@click.argument("parent")
def is_a(model_file: str, child: str, parent: str) -> None:
    """Is CHILD a kind of PARENT? The answer's first word is yes or no."""
    model = load(model_file)
    answer, value = "yes" if model.is_a(child, parent) else "no", model.divergence(child, parent)
    click.echo(f"{answer} (divergence {value:.4g}, threshold {model.threshold:.4g})")


@click.command()
@click.argument("model_file", metavar="MODEL")
@click.argument("names", nargs=-1)
@click.option("-o", "--output", metavar="FILE", required=True, help="A .png, .svg or .pdf file.")
def plot(model_file: str, names: tuple[str, ...], output: str) -> None:
    """Draw the concepts in NAMES, or with none a legible choice of them."""
    from doe_np.plots.pages import model_figure, save_figure  # matplotlib is slow to import

    model = load(model_file)
    if Path(output).exists() and Path(output).samefile(model_file):
        raise InputError(f"{output} is the model itself; choose another name for the picture")
    save_figure(model_figure(model, names or None), output)
    click.echo(f"Saved {output}")
