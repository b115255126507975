"""Two commands for a class: the set-up check, and the playground."""

import io
import platform
import tempfile
import time
from importlib import metadata
from pathlib import Path
from typing import Any

import click

from doe_np.cli.outputs import check_output, force_option
from doe_np.explorer.page import make_page
from doe_np.machine.threads import available
from doe_np.model.exports import SUFFIXES

PLAYGROUND_INCHES = (11, 6.4)
WINDOW_NEEDS = "A window needs a display, and Tk or Qt (pip install PySide6)."


@click.command()
@click.option("-o", "--output", metavar="FILE", help="Save a page (.html) or a picture.")
@force_option
def play(output: str | None, force: bool) -> None:
    """Drag and stretch two Gaussians, and watch KL, its gradient and containment.

    As a page it needs only a browser. There they also tilt, and you can train a small hierarchy.
    """
    if output and SUFFIXES.get(Path(output).suffix.lower()) == "html":
        check_output(output, "a page", force)
        make_page("play").saved(output)
        return click.echo(f"Saved {output}. Open it in a browser.")
    from matplotlib.figure import Figure

    from doe_np.plots.pages import save_figure
    from doe_np.plots.playground import Playground

    window = _window() if output is None else None
    playground = Playground(window or Figure(figsize=PLAYGROUND_INCHES))
    if window is not None:
        from matplotlib import pyplot

        pyplot.show()
        return
    if output is None:
        output = "playground.png"
        click.echo(f"No window can open here, so this is a still picture. {WINDOW_NEEDS}", err=True)
    check_output(output, "a picture", force)
    save_figure(playground.figure, output)
    click.echo(f"Saved {output}")


def _window() -> Any:
    """A figure that can be shown and dragged, or None."""
    from matplotlib import pyplot

    try:
        figure = pyplot.figure("doe-np play", figsize=PLAYGROUND_INCHES)
    except Exception:  # each toolkit has an error of its own for a missing display
        return None
    return figure if figure.canvas.required_interactive_framework else None


@click.command()
@click.pass_context
def doctor(context: click.Context) -> None:
    """Check that this machine is ready for the labs. Send the output to your lecturer."""
    steps = {
        "system": lambda: f"Python {platform.python_version()} on {platform.platform()}",
        "packages": _versions,
        "WordNet": _wordnet,
        "compiler": _compiler,
        "pictures": _pictures,
        "checker": _checker,
    }
    failed = []
    for name, step in steps.items():
        try:
            click.echo(f"ok      {name:<9} {step()}")
        except Exception as error:  # showing whatever goes wrong is this command's job
            failed.append(name)
            click.echo(f"FAILED  {name:<9} {type(error).__name__}: {error}")
    click.echo(f"Not ready: {', '.join(failed)}." if failed else "Ready.")
    context.exit(1 if failed else 0)


def _versions() -> str:
    names = ("doe-np", "numpy", "numba", "scipy", "matplotlib")
    return ", ".join(f"{name} {metadata.version(name)}" for name in names)


def _wordnet() -> str:
    from doe_np.data.wordnet import read_table

    return f"{len(read_table()):,} nouns, in the package; the labs need no download"


def _compiler() -> str:
    import numba

    if numba.config.DISABLE_JIT:
        raise RuntimeError("NUMBA_DISABLE_JIT is set, so nothing is compiled")

    @numba.njit(parallel=True)
    def add_up(count: int) -> int:
        total = 0
        for number in numba.prange(count):
            total += number
        return total

    start = time.perf_counter()
    if add_up(1000) != sum(range(1000)):
        raise RuntimeError("a compiled loop gave the wrong sum")
    threads = f"threads: {numba.get_num_threads()} ({numba.threading_layer()})"
    return f"one kernel in {time.perf_counter() - start:.1f} s; cores: {available()}; {threads}"


def _pictures() -> str:
    from matplotlib.figure import Figure

    figure = Figure()
    figure.subplots().set_title("The first picture finds the fonts, which can be slow")
    figure.savefig(io.BytesIO(), format="png")
    return "files and windows" if _window() else f"files only, which is enough. {WINDOW_NEEDS}"


def _checker() -> str:
    from doe_np.exercises import catalogue, handout, runner, verdicts

    with tempfile.TemporaryDirectory() as folder:
        handout.start(Path(folder))
        start = time.perf_counter()
        result = runner.check(
            kl := catalogue.EXERCISES[1], Path(folder) / kl.file, runner.Options()
        )
    if result.status != verdicts.NOT_STARTED:
        raise RuntimeError(result.verdicts[0].message)
    return f"one exercise in {time.perf_counter() - start:.1f} s"
