"""The one rule for a command's output file: it may replace only a file of its own kind.

A model, a picture or an export can be made again. Anything else may be somebody's work.
"""

import re
from pathlib import Path

import click

from doe_np.support.errors import InputError
from doe_np.support.files import PathLike, check_writable

SHEET = "a sheet"  # for people to edit, so not even another sheet may replace it
# What the start of a file, or failing that its end, has in it. A zip names its members.
KINDS = {
    "a model": rb"\APK.{28}doe_np_format",
    "a placer": rb"\APK.{28}doe_np_placer",
    "an autograder": rb"\APK.*run_autograder",
    "a picture": rb"\A(\x89PNG|\xff\xd8\xff|GIF8|II\*\x00|MM\x00\*|RIFF.{4}WEBP|.{4}ftypavif)"
    rb"|\A(<\?xml[^>]*>\s*)?(<!DOCTYPE svg|<svg)|\A%(PDF|!PS).*Matplotlib",
    "a page": rb"\A<!doctype html>.{0,500}<title>[^<]*doe-np",
    "an export": rb"\A(\xef\xbb\xbf)?name(,id)?(,\w+_\d+)+\r?\n[^\n]*,-?\d[\d.e+-]*\r?\n"
    rb"|\A\d+ \d+\n\S+( -?\d+)* -?\d(\d*\.|e-)\d",
}
SAMPLE_BYTES = 1_000_000

force_option = click.option(
    "--force", is_flag=True, help="Replace the output file, whatever is in it."
)


def check_output(
    output: PathLike, kind: str, force: bool, *texts: Path, **inputs: str | None
) -> None:
    """Refuse, before any work, an output that cannot be written or that would lose something.

    Not even `force` lets a command write over one of its own `texts` or `inputs`.
    """
    check_writable(output)
    if not Path(output).exists():
        return
    for role, path in [*inputs.items(), *(("text", path) for path in texts)]:
        if path is not None and Path(path).exists() and Path(output).samefile(path):
            raise InputError(f"{output} is the {role} itself; choose another name for the output")
    if force or not Path(output).stat().st_size or (found := kind_of(output)) == kind:
        return
    if found:
        why = f"is {found}, and not {kind}"
    else:
        why = "exists, and may have been edited" if kind == SHEET else f"exists, and is not {kind}"
    raise InputError(f"{output} {why}. Choose another name, or pass --force to replace it")


def kind_of(path: PathLike) -> str | None:
    """Return the file's kind, judged by its contents, or None if it is not one that we write."""
    with Path(path).open("rb") as file:
        sample = file.read(SAMPLE_BYTES)
        if sample.startswith((b"PK", b"%PDF")):
            file.seek(max(Path(path).stat().st_size - SAMPLE_BYTES, 0))
            sample += file.read()
    return next((kind for kind, mark in KINDS.items() if re.match(mark, sample, re.DOTALL)), None)
