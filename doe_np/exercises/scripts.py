"""A student's file or notebook as statements, so that a bad one costs only itself."""

import ast
import dis
import json
import re
import types
import warnings
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from doe_np.exercises.catalogue import BLANK
from doe_np.exercises.verdicts import Mistake

MOST_BYTES = {".py": 1_000_000, ".ipynb": 50_000_000}  # a notebook also holds its pictures
MOST_SYNTAX_ERRORS = 50
OPENS_A_BLOCK = re.compile(r"(def|class|if|elif|else|for|while|with|try|except|finally)\b")


class Statement(NamedTuple):
    """One that is not indented, with all that is indented under it."""

    defines: set[str]
    code: types.CodeType | None = None
    fault: str = ""  # if it has no code, why
    is_blank: bool = False  # a function as the stub had it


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

    def statements(self, wanted: Collection[str]) -> list[Statement]:
        """All of a file's. Of a notebook's, those that the `wanted` functions need."""
        found = [each for filename in self.texts for each in _statements(self, filename)]
        return _needed(found, set(wanted)) if self.name.lower().endswith(".ipynb") else found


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
                compiled = [_compiled(node, filename) for node in nodes]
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


def _compiled(node: ast.stmt, filename: str) -> Statement:
    code = compile(ast.Module([node], []), filename, "exec")
    body = node.body[bool(ast.get_docstring(node)) :] if isinstance(node, ast.FunctionDef) else []
    is_blank = [ast.unparse(each) for each in body] == [BLANK]
    return Statement(_names(code, "STORE_NAME"), code, is_blank=is_blank)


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


def _needed(statements: list[Statement], names: set[str]) -> list[Statement]:
    """A notebook also plots, trains and runs the checks, and none of that is an answer."""
    answered = {name for each in statements if not each.is_blank for name in each.defines}
    statements = [each for each in statements if not (each.is_blank and each.defines & answered)]
    uses = [_names(each.code, "LOAD_NAME", "LOAD_GLOBAL") for each in statements]
    count = 0
    while count < len(names):
        count = len(names)
        for each, used in zip(statements, uses, strict=True):
            names |= used if each.defines & names else set()
    # `from numpy import *` defines names without listing them.
    return [
        each
        for each in statements
        if each.defines & names or (each.code and ("*",) in each.code.co_consts)
    ]


def _names(code: types.CodeType | None, *operations: str) -> set[str]:
    if code is None:
        return set()
    own = {each.argval for each in dis.get_instructions(code) if each.opname in operations}
    inner = (each for each in code.co_consts if isinstance(each, types.CodeType))
    return own.union(*(_names(each, *operations) for each in inner))
