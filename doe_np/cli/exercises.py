"""`doe-np exercises`: a student's commands, and a lecturer's."""

import tempfile
from pathlib import Path

import click

from doe_np.cli.outputs import SHEET, check_output, force_option
from doe_np.exercises import handout, runner
from doe_np.exercises.catalogue import EXERCISES, WORDS, chosen
from doe_np.exercises.hints import hint_in_words
from doe_np.exercises.verdicts import MISSING, NOT_STARTED, WRONG, in_words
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


@click.group()
def exercises() -> None:
    """Exercises, with a checker that explains mistakes. Begin with: start DIR"""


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
    click.echo(hint_in_words(number, level))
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
    """Check by number, or lab1, lab2 or homework, or else all three. Exits with 1 on a failure."""
    wanted = chosen(which)
    handout.require_exercises(folder)
    options = runner.Options(seed, None if debug else seconds, jit, rerun, draw=len(wanted) == 1)
    passed = 0
    for exercise in wanted:
        if exercise.number == 9 and jit is not False and len(wanted) == 1:
            click.echo("Compiling what you have written takes some seconds.", err=True)
        result = runner.check(exercise, folder / exercise.file, options)
        click.echo(in_words(result))
        if result.picture:
            click.echo(f"Saved {result.picture}")
        if result.status == MISSING:
            click.echo(f"There is no {exercise.file} here. For a new one: doe-np exercises start .")
        passed += result.passed
    if len(wanted) > 1:
        click.echo(f"{passed} of {len(wanted)} passed.")
    elif result.status in (WRONG, NOT_STARTED):
        click.echo(
            f"Edit {exercise.file}. If you are stuck: doe-np exercises hint {exercise.number}"
        )
    context.exit(0 if passed == len(wanted) else 1)


@exercises.command()
@click.argument("student_id", metavar="ID")
def variant(student_id: str) -> None:
    """Show the exercise 14 that goes with this student id."""
    from doe_np.exercises.checks.variant_menu import variant_for

    click.echo(variant_for(student_id))


@exercises.command()
@in_folder
@seeded
@click.option("-o", "--output", metavar="FILE", default="lab2.png", show_default=True)
@force_option
def train(folder: Path, seed: int, output: str, force: bool) -> None:
    """Train a toy tree on your own pieces, and draw it. This is the last step of lab 2."""
    from doe_np.exercises import finale
    from doe_np.exercises.answers import Answers
    from doe_np.plots.pages import check_picture_path, save_figure

    handout.require_exercises(folder)
    check_picture_path(output)
    check_output(output, "a picture", force)
    passed = {}
    for exercise in chosen(map(str, finale.SUPPLIES)):
        result = runner.check(exercise, folder / exercise.file, runner.Options())
        click.echo(finale.whose(exercise, result.status))
        if result.passed:
            passed[exercise] = Answers.in_file(folder.resolve() / exercise.file, result.fatal)
    model = finale.train_toy(passed, seed, label="training")
    click.echo(finale.outcome(model))
    save_figure(finale.picture(model, passed), output)
    click.echo(f"Saved {output}")


@exercises.command()
@click.argument("first", metavar="SUBMISSIONS...")
@click.argument("rest", metavar="[N]...", nargs=-1)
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
@force_option
@click.pass_context
def grade(
    context: click.Context,
    first: str,
    rest: tuple[str, ...],
    output: str,
    seed: int,
    seconds: float,
    jobs: int | None,
    force: bool,
) -> None:
    """Grade one student's work or a class's: folders, .zip files, notebooks or .py files.

    This runs students' code, so use a container. It exits with 1 if some submission could not be
    opened. The rest are graded all the same.
    """
    from doe_np.exercises.marking import grading
    from doe_np.exercises.marking.submissions import submissions_in

    which = [word for word in rest if word in WORDS or not Path(word).exists()]
    wanted, paths = chosen(which), [Path(first), *(Path(w) for w in rest if w not in which)]
    stem = output.removesuffix(".json").removesuffix(".csv")
    outputs = Path(f"{stem}.json"), Path(f"{stem}.csv")
    for path in reversed(outputs):  # the sheet first, since that is where marks are entered
        check_output(path, SHEET, force)
    options, grades = runner.Options(seed, seconds, rerun=True, persists=True), []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        submissions = submissions_in(paths, Path(scratch), ignored=outputs)
        with progress_bar("grading", len(submissions), "submission") as bar:
            for each in grading.grade_all(submissions, wanted, options, jobs):
                grades.append(each)
                bar.update()
    grading.flag_shared_ids(grades)
    grading.write_grades(grades, seed, *outputs)
    for each in grades:
        outcome = f"{each['points']} of {each['possible']}"
        click.echo(
            f"{each['submission']}: "
            + (f"not graded: {each['problem']}" if each["problem"] else outcome)
        )
        for flag in each["flags"]:
            click.echo(f"    to review: {flag}")
    click.echo(f"Saved {outputs[0]} and {outputs[1]}")
    context.exit(1 if any(each["problem"] for each in grades) else 0)


@exercises.command()
@click.argument("which", metavar="[N]...", nargs=-1)
@click.option("-o", "--output", metavar="FILE", default="autograder.zip", show_default=True)
@seeded
@timed
@click.option(
    "--timeout",
    "minutes",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    help="The autograder's timeout on Gradescope, in minutes. Grading ends before it.",
)
@force_option
def gradescope(
    which: tuple[str, ...], output: str, seed: int, seconds: float, minutes: int, force: bool
) -> None:
    """Write an autograder to upload to Gradescope, for these exercises or else 1 to 14."""
    from doe_np.exercises.marking.gradescope import write_bundle

    wanted = chosen(which)
    check_output(output, "an autograder", force)
    write_bundle(output, wanted, runner.Options(seed, seconds, rerun=True, persists=True), minutes)
    points = sum(part.points for each in wanted for part in each.checks.PARTS)
    click.echo(f"Saved {output}. On Gradescope, set the autograder's points to {points}.")
