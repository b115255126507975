"""Files of pairs to ask about: a table with the specific concept first, and perhaps a label."""

import warnings
from typing import NamedTuple

from doe_np.checks import InputError, InputWarning
from doe_np.data.files import PathLike, about_file
from doe_np.data.readers import cells
from doe_np.data.readers.decoding import read_text
from doe_np.data.readers.draft import Draft, Options
from doe_np.data.readers.headers import columns_named, words_of
from doe_np.data.readers.tables import split_header
from doe_np.model import Model

LABELS = dict.fromkeys(("1", "1.0", "true", "yes", "y", "t"), True)
LABELS |= dict.fromkeys(("0", "0.0", "-1", "false", "no", "n", "f"), False)
LABEL_TITLES = ("label", "is a", "truth", "answer", "gold", "true")
PLAIN_HEADERS = (["word1", "word2"], ["word 1", "word 2"], ["f", "g"])


class ScoredPair(NamedTuple):
    """One row of the file. The answers are None if a name was unknown, and was skipped."""

    specific: str
    general: str
    is_a: bool | None = None
    divergence: float | None = None
    entailment: float | None = None
    specific_used: str | None = None  # the concept that answered, which for a word is one sense
    general_used: str | None = None
    label: bool | None = None


def score_pairs(
    model: Model,
    path: PathLike,
    *,
    skip_unknown: bool = False,
    encoding: str | None = None,
    labelled: bool = False,
) -> list[ScoredPair]:
    """Answer every pair in a file, in its order. With `labelled`, each needs a true or a false."""
    if not isinstance(model, Model):
        raise InputError(f"a file of pairs needs a trained Model, and got {model!r:.60}")
    with about_file(path):
        rows = _read(path, encoding, labelled)
        known: list[int] = []
        errors: list[str] = []
        for place, (line, pair) in enumerate(rows):
            try:
                for name in pair[:2]:
                    model.hierarchy.naming.rows(name, suggest=not errors)
                known.append(place)
            except InputError as error:
                errors.append(f"line {line}: {error}")
                if not skip_unknown:
                    raise InputError(
                        f"{errors[0]} (--skip-unknown passes over such rows)"
                    ) from None
        if not known:
            raise InputError(f"the model knows none of its pairs; {errors[0]}")
    if errors:
        message = f"{len(errors):,} of {len(rows):,} pairs were skipped, the first at {errors[0]}"
        warnings.warn(message, InputWarning, stacklevel=2)
    pairs = [pair for _, pair in rows]
    asked = [pairs[place] for place in known]
    used = model._pair_rows([p.specific for p in asked], [p.general for p in asked])
    f, g = ([model.names[row] for row in side] for side in used)
    answers = (ask(f, g).tolist() for ask in (model.is_a, model.divergence, model.entailment))
    for place, *found in zip(known, *answers, f, g, strict=True):
        pairs[place] = ScoredPair(*pairs[place][:2], *found, pairs[place].label)  # type: ignore[call-arg]
    return pairs


def _read(path: PathLike, encoding: str | None, labelled: bool) -> list[tuple[int, ScoredPair]]:
    text, _, doubt = read_text(path, encoding)
    rows, draft = cells.split_rows(text, cells.find_delimiter(text) or " "), Draft()
    header, body = split_header(rows, Options(), draft, _places)
    for note in filter(None, [doubt, *draft.notes()]):
        warnings.warn(f"{path}: {note}", InputWarning, stacklevel=3)
    specific, general, label = (header and _places(header)) or (0, 1, 2)
    pairs = []
    for row in body:
        if not (row.cell(specific) and row.cell(general)):
            raise InputError(f"line {row.line} does not have two names: {str(row)[:80]!r}")
        if labelled and row.cell(label).lower() not in LABELS:
            raise InputError(
                f"line {row.line} needs a label of 1 or 0, true or false, or yes or no in column "
                f"{label + 1}, and has {row.cell(label)!r}"
            )
        truth = LABELS[row.cell(label).lower()] if labelled else None
        pairs.append((row.line, ScoredPair(row.cell(specific), row.cell(general), label=truth)))
    return pairs


def _places(row: cells.Row) -> tuple[int, int, int] | None:
    """If this row is a header, the columns of the two names and of the label."""
    words = [words_of(cell) for cell in row.cells]
    label = next((place for place, word in enumerate(words) if word in LABEL_TITLES), None)
    named = columns_named(["" if place == label else cell for place, cell in enumerate(row.cells)])
    if named and named.says_direction:
        specific, general = named.places[:2]
    elif (
        named
        or label == 2 != len(words) - 1
        or words[:2] in PLAIN_HEADERS
        or words[2:] == ["label"]
    ):
        specific, general = named.places if named else (0, 1)
    else:
        return None
    return specific, general, max(specific, general) + 1 if label is None else label
