"""Which statements of a notebook are the answer to an exercise.

A notebook also plots, trains, tries things out and reuses names. The answer is whatever its
functions were when `check(N)` was run, reading from the top.
"""

import ast
from collections import defaultdict

from doe_np.exercises.catalogue import Exercise
from doe_np.exercises.statements import Statement


def answer_to(exercise: Exercise, statements: list[Statement]) -> list[Statement]:
    statements = _less_spare_stubs(statements)
    end = _end_of_answer(exercise, statements)
    # Something that is defined only further down was run before the check all the same.
    settled = {name for each in statements[:end] for name in each.defines}
    imported = {name for each in statements if each.is_import for name in each.defines}
    shapes = [
        (each.defines | (each.changes - imported)) - (settled if place >= end else set())
        for place, each in enumerate(statements)
    ]
    needed, count = set(exercise.functions), 0
    while count < len(needed):
        count = len(needed)
        for each, names in zip(statements, shapes, strict=True):
            needed |= each.uses if names & needed else set()
    return [
        each
        for place, (each, names) in enumerate(zip(statements, shapes, strict=True))
        if names & needed or (each.imports_everything and place < end)
    ]


def written_twice(exercise: Exercise, statements: list[Statement]) -> list[str]:
    """The exercise's functions of which there are two different versions."""
    versions = defaultdict(set)
    for each in statements:
        if isinstance(each.node, ast.FunctionDef) and not each.is_blank:
            versions[each.node.name].add(ast.dump(each.node))
    return [name for name in exercise.functions if len(versions[name]) > 1]


def _less_spare_stubs(statements: list[Statement]) -> list[Statement]:
    written = {name for each in statements if each.is_written for name in each.defines}
    return [each for each in statements if not (each.is_blank and each.defines & written)]


def _end_of_answer(exercise: Exercise, statements: list[Statement]) -> int:
    """Just after the last `check(N)` below an answer. Without one, after the last answer."""
    functions, number = set(exercise.functions), exercise.number
    answers = [p for p, each in enumerate(statements) if each.is_def and each.defines & functions]
    checks = [place for place, each in enumerate(statements) if each.calls_check(number)]
    if not answers:
        return len(statements)
    return 1 + (checks[-1] if checks and checks[-1] > answers[0] else answers[-1])
