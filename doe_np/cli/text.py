"""Commands that train on raw text, and ask about its words. A list is TAB-separated lines."""

from pathlib import Path
from typing import Any

import click

from doe_np import text as library
from doe_np.cli import sources
from doe_np.cli.models import save_or_keep
from doe_np.cli.outputs import check_output, force_option
from doe_np.cli.questions import model_argument
from doe_np.cli.sources import given, with_options
from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.naming import on_one_line
from doe_np.model.loading import load
from doe_np.model.text_settings import ORDER_DEFAULTS, TEXT_DEFAULTS
from doe_np.support.errors import InputError
from doe_np.text.questions import MEASURES
from doe_np.text.tokens import files_in

TOP = click.IntRange(min=1)


def _setting(name: str, about: str, kind: Any = None) -> Any:
    default = {**TEXT_DEFAULTS, **ORDER_DEFAULTS}[name.replace("-", "_")]
    return click.option(
        f"--{name}", type=kind or type(default), help=f"{about} [default: {default}]"
    )


@click.command()
@with_options(*sources.OPTIONS)
def _with_source_options() -> None:
    """Never run. It holds the options of a SOURCE, so that `train` can take all of them but one."""


# --encoding is the text's, so the hierarchy's has a longer name.
HIERARCHY_OPTIONS = [
    *(option for option in _with_source_options.params if option.name != "encoding"),
    click.Option(["--hierarchy-encoding"], metavar="NAME", help="As --encoding is for the text."),
]


@click.group()
def text() -> None:
    """Learn Gaussians for words from raw text, with or without a hierarchy."""


@text.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model file to write.")
@force_option
@click.option("--preset", metavar="NAME", help="large is slower, and better at similarity.")
@click.option("--phrases", is_flag=True, help="Find phrases first, and give each a Gaussian.")
@with_options(
    _setting("dim", "Dimensions."),
    _setting("energy", "What the loss ranks by.", click.Choice(["kl", "elk"])),
    _setting("variances", "d for each word, or one.", click.Choice(["diagonal", "spherical"])),
    _setting("window", "The most words on each side that are context."),
    _setting("negatives", "False contexts for each word."),
    _setting("subsample", "Thin out words that are more than this share of the text."),
    _setting("min-count", "Leave out words that are rarer."),
    _setting("most-words", "The size of the vocabulary, at most."),
    _setting("learning-rate", "At the start; it falls to 0."),
    _setting("beta", "Every variance starts at this."),
    _setting("least-variance", "The lower bound on variances."),
    _setting("most-variance", "The upper bound."),
    _setting("longest-mean", "The bound on a mean's length."),
)
@click.option("--epochs", type=int, help="[default: 5, or more for a short text]")
@click.option("--seed", type=int, help="[default: 0]")
@click.option("--threads", type=int, help="Only a run on one is repeatable. [default: all]")
@click.option("--encoding", metavar="NAME", help="Such as cp1252. UTF-8 and UTF-16 need none.")
@click.option(
    "--hierarchy",
    "source",
    metavar="SOURCE",
    help="A file, or wordnet: also put its pairs of words in order. The options below go with it.",
)
@with_options(
    _setting("order-rate", "For its pairs, as a multiple of the learning rate."),
    _setting("order-gamma", "The KL that a true pair may have for free."),
    _setting("order-margin", "How far beyond that a false pair is pushed."),
)
def train(
    files: tuple[str, ...], output: str, force: bool, source: str | None, **options: Any
) -> None:
    """Train on each FILE: plain, gzip, bzip2 or xz text, or a folder such as WikiExtractor's."""
    paths = files_in(files)
    if any(Path(folder).resolve() in Path(output).resolve().parents for folder in files):
        raise InputError(
            f"{output} is among the text, and would be read next time; put it elsewhere"
        )
    check_output(output, "a model", force, *paths, hierarchy=source, labels=options["labels"])
    hierarchy = _read_hierarchy(source, options)
    model = library.train(paths, hierarchy=hierarchy, **given(options))
    save_or_keep(model, output, force)
    words, dim = model.means.shape
    phrases = sum(" " in name for name in model.names)
    what = f"{words - phrases:,} words" + f" and {phrases:,} phrases" * options["phrases"]
    click.echo(f"Saved {what} in {dim} dimensions to {output}")


train.params += HIERARCHY_OPTIONS


def _read_hierarchy(source: str | None, options: dict[str, Any]) -> Hierarchy | None:
    """Read SOURCE, if there is one. This takes its own options out of `options`."""
    own = {str(option.name): options.pop(str(option.name)) for option in HIERARCHY_OPTIONS}
    if source is None:
        if unused := [one.opts[0] for one in HIERARCHY_OPTIONS if own[str(one.name)] is not None]:
            raise InputError(f"{unused[0]} goes with --hierarchy")
        return None
    own["encoding"] = own.pop("hierarchy_encoding")
    try:
        return sources.hierarchy_to_train_on(source, own)
    except InputError as error:
        raise InputError(str(error).replace("--encoding", "--hierarchy-encoding")) from None


@text.command()
@model_argument
@click.argument("word")
@click.option("--top", type=TOP, default=10, show_default=True)
def neighbours(model_file: str, word: str, top: int) -> None:
    """The words nearest to WORD, the broadest first: each, its cosine and its breadth."""
    for found in library.neighbours(load(model_file), word, top):
        click.echo(f"{found.word}\t{found.similarity:.3f}\t{found.breadth:.3f}")


@text.command()
@model_argument
@click.argument("words", metavar="WORD WORD", nargs=2)
@click.option("--by", type=click.Choice(MEASURES), default=MEASURES[0], show_default=True)
def similarity(model_file: str, words: tuple[str, str], by: str) -> None:
    """The cosine between two words' means, or between their whole distributions."""
    click.echo(f"{library.similarity(load(model_file), *words, by=by):.4g}")


@text.command()
@model_argument
@click.argument("words", metavar="WORD WORD", nargs=2)
def entails(model_file: str, words: tuple[str, str]) -> None:
    """If one of two words is a kind of the other, which way round is likelier?"""
    specific, general, there, back = library.entails(load(model_file), *words)
    verdict = "neither entails the other" if there == back else f"{specific} entails {general}"
    click.echo(f"{verdict} (KL {there:.4g}; the other way, {back:.4g})")
    click.echo("This picks a direction, and would pick one for unrelated words too.", err=True)


@text.command()
@model_argument
@click.option("--top", type=TOP, default=20, show_default=True)
@click.option("-o", "--output", metavar="FILE", help="Also draw them, to a .png, .svg or .pdf.")
@force_option
def phrases(model_file: str, top: int, output: str | None, force: bool) -> None:
    """The best key phrases: each, how often it occurred, its variance and its score."""
    model = load(model_file)
    found = library.key_phrases(model, top)
    if output is not None:
        from doe_np.plots.pages import phrase_figure, save_figure  # matplotlib is slow to import

        check_output(output, "a picture", force, model=model_file)
        save_figure(phrase_figure(model, top), output)
        click.echo(f"Saved {output}", err=True)
    for phrase, occurrences, variance, score in found:
        click.echo(f"{phrase}\t{occurrences}\t{variance:.4g}\t{score:.3f}")


@text.command()
@model_argument
@click.argument("word")
@click.option(
    "--under", metavar="SOURCE", default="wordnet", show_default=True, help="As for train."
)
@click.option("--top", type=TOP, default=5, show_default=True)
@with_options(*sources.OPTIONS)
def place(model_file: str, word: str, under: str, top: int, **options: Any) -> None:
    """The likeliest parents of WORD in a hierarchy: each, and its cost. They are leads to check."""
    model, hierarchy = load(model_file), sources.hierarchy_to_train_on(under, options)
    for name, cost in library.place(model, word, hierarchy, top).items():
        click.echo(f"{on_one_line(name)}\t{cost:.4g}")
