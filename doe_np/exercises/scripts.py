"""A student's file or notebook as statements, so that a bad one costs only itself."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from doe_np.exercises.catalogue import Exercise
from doe_np.exercises.cells import answer_to
from doe_np.exercises.statements import Statement
from doe_np.exercises.verdicts import Mistake

MOST_BYTES = {".py": 1_000_000, ".ipynb": 50_000_000}  # a notebook also holds its pictures
MOST_SYNTAX_ERRORS = 50
OPENS_A_BLOCK = re.compile(r"(def|class|if|elif|else|for|while|with|try|except|finally)\b")


class Script(NamedTuple):
    """A student's code. `texts` has that of each file or cell, by the name that Python gives it."""

    name: str
    texts: dict[str, str]
    is_live: bool = False  # the cells of a running notebook have names that mean nothing

    def at(self, filename: str | None, line: int | None) -> str:
        """The start of a message about this line: where it is, and what it says."""
        lines = self.texts.get(filename or "", "").split("\n")
        if not (filename and line and line <= len(lines)):
            return f"{self.name}: "
        place = "In your cell" if self.is_live else Path(filename).name
        return f"{place}, line {line}: {lines[line - 1].strip()[:100]}\n"

    def first_named_in(self, report: str) -> str:
        """The same, for the first of its lines that a traceback mentions."""
        filenames = {Path(filename).name: filename for filename in self.texts}
        for name, line in re.findall(r'([^"/\\]+)", line (\d+)', report):
            if name in filenames:
                return self.at(filenames[name], int(line))
        return self.at(None, None)

    @property
    def is_notebook(self) -> bool:
        return self.name.lower().endswith(".ipynb")

    def statements(self, exercise: Exercise | None = None) -> list[Statement]:
        """All of them. But of a notebook's, only those that the answer to an `exercise` needs."""
        found = [each for filename in self.texts for each in _statements(self, filename)]
        return answer_to(exercise, found) if exercise and self.is_notebook else found


def read_script(path: Path) -> Script:
    kind = path.suffix.lower()
    if path.stat().st_size > MOST_BYTES[kind]:
        raise Mistake(f"{path.name} is over {MOST_BYTES[kind] // 10**6} MB, which is the limit.")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise Mistake(f"{path.name} is not UTF-8 text. Save it as UTF-8.")
    if kind == ".py":
        return Script(path.name, {str(path): text})
    try:
        cells = {
            f"{path}, cell {place}": "".join(cell["source"])
            for place, cell in enumerate(json.loads(text)["cells"], 1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Mistake(f"{path.name} is not a whole notebook. Save or download it again.") from None
    return Script(path.name, cells)


def _statements(script: Script, filename: str) -> Iterator[Statement]:
    lines, broken = script.texts[filename].split("\n"), []
    for _ in range(MOST_SYNTAX_ERRORS):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # of a backslash in a string, and the like
                nodes = ast.parse("\n".join(lines), filename).body
                compiled = [Statement.compiled(node, filename) for node in nodes]
        except SyntaxError as error:
            first, last = _to_leave_out(lines, error)
            fault = f"{script.at(filename, error.lineno)}{type(error).__name__}: {error.msg}"
            broken.append(Statement(set(re.findall(r"^\s*def (\w+)", lines[first])), fault=fault))
            lines[first:last] = [""] * (last - first)  # so that the others keep their numbers
        except (RecursionError, MemoryError):
            break
        else:
            yield from broken + compiled
            return
    raise Mistake(f"{script.name} cannot be read as Python.")


def _to_leave_out(lines: list[str], error: SyntaxError) -> tuple[int, int]:
    """The whole function or loop that the error is in, or else just its line."""
    filled = [place for place, line in enumerate(lines) if line.strip()[:1] not in ("", "#")]
    blamed = (error.lineno or 1) - 1
    if opened := re.search(r"indented block after .* on line (\d+)", error.msg):
        blamed = int(opened[1]) - 1  # Python notices only at the next statement
    blamed = max([place for place in filled if place <= blamed], default=blamed)
    margin = [place for place in filled if lines[place][0] not in " \t)"]
    first = max([place for place in margin if place <= blamed], default=blamed)
    if not OPENS_A_BLOCK.match(lines[first]):
        return blamed, blamed + 1
    last = min([place for place in margin if place > first], default=len(lines))
    return first, last
