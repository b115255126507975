"""`doe-np exercises`: a student's commands, and a lecturer's."""

import textwrap
from pathlib import Path

import click

from doe_np.exercises import handout, runner
from doe_np.exercises.catalogue import EXERCISES, chosen
from doe_np.exercises.hints import HINTS
from doe_np.exercises.worker import PASSED, SKIPPED, WRONG
from doe_np.support.errors import InputError
from doe_np.support.files import check_writable
from doe_np.support.progress import progress_bar

FOLDER = click.Path(file_okay=False, path_type=Path)
in_folder = click.option(
    "--folder", type=FOLDER, default=".", help="Where your files are. [default: here]"
)
seeded = click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
timed = click.option(
    "--time-limit",
    "seconds",
    type=click.FloatRange(0, 3600, min_open=True),
    default=runner.SECONDS,
    show_default=True,
    help="Seconds for each check. Those that compile or train get several times as long.",
)
WIDTH = 100


@click.group()
def exercises() -> None:
    """Twelve exercises, with a checker that explains mistakes. Begin with: start DIR"""


@exercises.command("list")
def list_exercises() -> None:
    """Show the exercises, and about how long each takes."""
    for each in EXERCISES:
        click.echo(
            f"{each.number:>2}  {each.group:<8}  {each.minutes:>3} min  {each.file:<22}  "
            f"{each.title}"
        )


@exercises.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def start(folder: Path) -> None:
    """Put the exercises, a README and two notebooks in DIR. No file is ever overwritten."""
    written, kept = handout.start(folder)
    click.echo(f"Wrote {len(written)} file{'s' * (len(written) != 1)} into {folder.resolve()}")
    if kept:
        click.echo(f"{len(kept)} were there already, and are untouched.")
    else:
        click.echo(f"Next: go into {folder}, read README.md, and run: doe-np exercises check 1")


@exercises.command()
@click.argument("number", metavar="N", type=click.IntRange(1, len(EXERCISES)))
@click.option(
    "--level",
    type=click.IntRange(1, 3),
    default=1,
    help="1 a question, 2 a formula, 3 a worked step.",
)
def hint(number: int, level: int) -> None:
    """Get a hint for exercise N."""
    click.echo(textwrap.fill(f"Hint {level} of 3. {HINTS[number][level - 1]}", WIDTH))
    if level < 3:
        click.echo(f"For more: doe-np exercises hint {number} --level {level + 1}")


@exercises.command()
@click.argument("which", metavar="[N]...", nargs=-1)
@in_folder
@seeded
@timed
@click.option("--jit/--no-jit", default=None, help="Let Numba compile. [default: only in 9 and 12]")
@click.option(
    "--debug", is_flag=True, help="No time limit; show all printing, and stop at breakpoint()."
)
@click.option("--rerun", is_flag=True, help="Train one of exercise 12's seeds again.")
@click.pass_context
def check(
    context: click.Context,
    which: tuple[str, ...],
    folder: Path,
    seed: int,
    seconds: float,
    jit: bool | None,
    debug: bool,
    rerun: bool,
) -> None:
    """Check by number, or lab1, lab2 or homework, or else all. Exits with 1 unless all pass."""
    wanted = chosen(which)
    handout.require_exercises(folder)
    options = runner.Options(seed, None if debug else seconds, jit, rerun, draw=len(wanted) == 1)
    passed = 0
    for exercise in wanted:
        if exercise.number == 9 and jit is not False and len(wanted) == 1:
            click.echo("Compiling what you have written takes some seconds.", err=True)
        result = runner.check(exercise, folder, options)
        _show(result)
        passed += result.status == PASSED
    if len(wanted) > 1:
        click.echo(f"{passed} of {len(wanted)} passed.")
    elif result.status == runner.MISSING:
        click.echo(f"There is no {exercise.file} here. For a new one: doe-np exercises start .")
    elif result.status in (WRONG, runner.NOT_STARTED):
        click.echo(
            f"Edit {exercise.file}. If you are stuck: doe-np exercises hint {exercise.number}"
        )
    context.exit(0 if passed == len(wanted) else 1)


def _show(result: runner.Result) -> None:
    exercise, said = result.exercise, set()
    click.echo(f"Exercise {exercise.number}, {exercise.title}: {result.status}")
    if result.status in (runner.NOT_STARTED, runner.MISSING):
        return
    if len(set(result.verdicts)) == 1 and result.status == WRONG:  # such as a syntax error
        click.echo(_indented(result.verdicts[0].message, 4))
    else:
        for part, (status, message) in zip(exercise.checks.PARTS, result.verdicts, strict=True):
            line = f"  {status.upper() if status == WRONG else status:<11}  {part.name}"
            if status in (PASSED, SKIPPED):
                click.echo(
                    textwrap.fill(
                        line + f": {message}" * bool(message), WIDTH, subsequent_indent=" " * 15
                    )
                )
            elif message in said:
                click.echo(f"{line}: as above")
            else:
                click.echo(line + f"\n{_indented(message, 15)}" * bool(message))
                said |= {message} - {""}
    if result.printed.strip():
        lines = result.printed.strip().splitlines()[:10]
        click.echo(
            "Your code printed this; --debug shows the rest:\n" + _indented("\n".join(lines), 4)
        )
    if result.picture:
        click.echo(f"Saved {result.picture}")


def _indented(text: str, spaces: int) -> str:
    lines = (line for part in text.splitlines() for line in textwrap.wrap(part, WIDTH - spaces))
    return textwrap.indent("\n".join(lines), " " * spaces)


@exercises.command()
@in_folder
@seeded
@click.option("-o", "--output", metavar="FILE", default="lab2.png", show_default=True)
def train(folder: Path, seed: int, output: str) -> None:
    """Train a toy tree on your own pieces, and draw it. This is the last step of lab 2."""
    from doe_np.exercises import finale
    from doe_np.exercises.answers import Mistake
    from doe_np.plots.pages import check_picture_path, save_figure

    handout.require_exercises(folder)
    check_picture_path(output)
    passed = []
    for exercise in chosen(map(str, finale.SUPPLIES)):
        status = runner.check(exercise, folder, runner.Options()).status
        whose = "yours" if status == PASSED else f"the package's, as yours is {status}"
        click.echo(f"Exercise {exercise.number}, {exercise.title}: {whose}")
        passed += [exercise] * (status == PASSED)
    try:
        with progress_bar("training", finale.SETTINGS.epochs, "step") as bar:
            for model in finale.train_toy(finale.pieces_from(folder, passed), seed):  # noqa: B007
                bar.update()
    except Mistake as mistake:
        raise InputError(
            f"your code passed its checks, and failed in training:\n{mistake}"
        ) from None
    click.echo(
        f"The loss for each true pair fell from {model.losses[0]:.3g} to {model.losses[-1]:.3g}."
    )
    click.echo(finale.verdict(model))
    save_figure(finale.picture(model, passed), output)
    click.echo(f"Saved {output}")


@exercises.command()
@click.argument("folder", metavar="SUBMISSIONS", type=FOLDER)
@click.argument("which", metavar="[N]...", nargs=-1)
@click.option(
    "-o",
    "--output",
    metavar="NAME",
    default="grades",
    help="Write NAME.json and NAME.csv. [default: grades]",
)
@seeded
@timed
@click.option(
    "--jobs", type=click.IntRange(min=1), help="Submissions at once. [default: one a core]"
)
@click.pass_context
def grade(
    context: click.Context,
    folder: Path,
    which: tuple[str, ...],
    output: str,
    seed: int,
    seconds: float,
    jobs: int | None,
) -> None:
    """Grade each folder or .zip in SUBMISSIONS. This runs students' code, so use a container.

    Exits with 1 if some submission could not be opened. The rest are graded all the same.
    """
    from doe_np.exercises import grading

    wanted, submissions = chosen(which), grading.submissions_in(folder)
    stem = output.removesuffix(".json").removesuffix(".csv")
    as_json, as_csv = Path(f"{stem}.json"), Path(f"{stem}.csv")
    check_writable(as_json)
    check_writable(as_csv)
    submissions = [
        path for path in submissions if path.resolve() not in (as_json.resolve(), as_csv.resolve())
    ]
    options, grades = runner.Options(seed, seconds, rerun=True, persists=True), []
    with progress_bar("grading", len(submissions), "submission") as bar:
        for each in grading.grade_all(submissions, wanted, options, jobs):
            grades.append(each)
            bar.update()
    grading.write_grades(grades, seed, as_json, as_csv)
    for each in grades:
        outcome = (
            f"not graded: {each['problem']}"
            if each["problem"]
            else f"{each['points']} of {each['possible']}"
        )
        click.echo(f"{each['submission']}: {outcome}")
    click.echo(f"Saved {as_json} and {as_csv}")
    context.exit(1 if any(each["problem"] for each in grades) else 0)
