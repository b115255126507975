"""The command that reruns the paper."""

from typing import Any

import click

from doe_np.cli.outputs import check_output, force_option
from doe_np.support.checks import one_of
from doe_np.support.errors import InputError

COUNT = click.IntRange(min=1)


@click.command()
@click.argument("name")
@click.option("--seeds", type=COUNT, default=1, show_default=True, help="How many to average over.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of a table.")
@click.option("-o", "--output", metavar="FILE", help="A figure's picture. [default: NAME.png]")
@click.option("--jobs", type=COUNT, help="Runs at once on this machine. [default: one a core]")
@click.option("--cluster", metavar="ADDRESS", help="Send runs to this Dask scheduler.")
@click.option("--corpus", metavar="FILE", multiple=True, help="Text to use in place of Wikipedia.")
@click.option("--fresh", is_flag=True, help="Train again, though finished runs were kept.")
@force_option
def reproduce(name: str, as_json: bool, output: str | None, force: bool, **sweep: Any) -> None:
    """Rerun a published experiment, or one of ours. `reproduce list` gives the names."""
    # These bring in matplotlib and scipy, which the other commands should not wait for.
    from doe_np.experiments.catalogue import EXPERIMENTS, FOR_A_CLUSTER, catalogue
    from doe_np.experiments.sweep import Sweep
    from doe_np.plots.pages import check_picture_path, save_figure

    one_of("experiment", name, ["list", *EXPERIMENTS])
    picture = f"{name}.png" if output is None else output
    chosen = EXPERIMENTS.get(name)
    if sweep["corpus"] and (chosen is None or chosen.needs != "Wikipedia"):
        raise InputError(f"{name} reads no text, so leave out --corpus")
    if sweep["cluster"] is not None and name not in FOR_A_CLUSTER:
        raise InputError(
            f"{name} runs on this machine, so leave out --cluster, which is for "
            + ", ".join(FOR_A_CLUSTER)
        )
    if chosen is not None and chosen.draws:
        check_picture_path(picture)  # find a bad path before the work, and not after
        check_output(picture, "a picture", force)
    elif output is not None:
        raise InputError(f"{name} makes no picture; to keep its table, redirect it with >")
    report = catalogue() if chosen is None else chosen.run(Sweep(**sweep))
    click.echo(report.as_json() if as_json else report.as_text())
    if report.figure is not None:
        save_figure(report.figure, picture)
        click.echo(f"Saved {picture}", err=True)
