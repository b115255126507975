"""One statement of a student's code, and the names that it defines, changes and uses."""

import ast
import dis
import types
from typing import NamedTuple

from doe_np.exercises.catalogue import BLANK


class Statement(NamedTuple):
    """One that is not indented, with all that is indented under it."""

    defines: set[str]
    node: ast.stmt | None = None
    code: types.CodeType | None = None
    fault: str = ""  # if it has no code, why

    @classmethod
    def compiled(cls, node: ast.stmt, filename: str) -> "Statement":
        code = compile(ast.Module([node], []), filename, "exec")
        return cls(_names(code, "STORE_NAME"), node, code)

    @property
    def uses(self) -> set[str]:
        return _names(self.code, "LOAD_NAME", "LOAD_GLOBAL") if self.code else set()

    @property
    def changes(self) -> set[str]:
        """The x of `x[i] = ...`, `x.size = ...` and `x.append(...)`."""
        if self.node is None or self.is_def:
            return set()
        nodes = list(ast.walk(self.node))
        parts = [each for each in nodes if isinstance(getattr(each, "ctx", None), ast.Store)]
        calls = [each.value for each in nodes if isinstance(each, ast.Expr)]
        parts += [each.func for each in calls if isinstance(each, ast.Call)]
        names = set()
        for part in parts:
            while isinstance(part, ast.Subscript | ast.Attribute):
                if isinstance(part := part.value, ast.Name):
                    names.add(part.id)
        return names

    @property
    def is_def(self) -> bool:
        return isinstance(self.node, ast.FunctionDef) or (self.node is None and bool(self.defines))

    @property
    def is_blank(self) -> bool:
        """Whether it is a function as the stub had it."""
        if not isinstance(node := self.node, ast.FunctionDef):
            return False
        return [ast.unparse(each) for each in node.body[bool(ast.get_docstring(node)) :]] == [BLANK]

    @property
    def is_written(self) -> bool:
        return bool(self.defines) and not self.is_blank

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def imports_everything(self) -> bool:
        """`from numpy import *` defines names without listing them."""
        return isinstance(self.node, ast.ImportFrom) and self.node.names[0].name == "*"

    def calls_check(self, number: int) -> bool:
        return self.node is not None and any(
            isinstance(each, ast.Call)
            and ast.unparse(each.func).rpartition(".")[2] == "check"
            and [ast.unparse(first) for first in each.args[:1]] == [str(number)]
            for each in ast.walk(self.node)
        )


def _names(code: types.CodeType, *operations: str) -> set[str]:
    own = {each.argval for each in dis.get_instructions(code) if each.opname in operations}
    inner = (each for each in code.co_consts if isinstance(each, types.CodeType))
    return own.union(*(_names(each, *operations) for each in inner))
