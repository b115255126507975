"""Bring the code that the docs quote up to date with its source.

A page asks for code with a comment, which names a file and some things that it defines:

    <!-- source: examples/from_scratch.py kl -->

The site takes that code from the source as it is built. This writes it into the Markdown too, for
those who read it in the repository, and a test holds the two equal.
"""

import ast
import os
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
EXCERPT = re.compile(
    r"<!-- source: (\S+) ([\w ]+) -->(?:\nFrom [^\n]*\n\n```python\n.*?\n```)?", re.S
)


def code_of(source: Path, names: list[str]) -> str:
    """From the first of these functions or constants to the last, as they stand in the file."""
    text = source.read_text(encoding="utf-8")
    lines = {}
    for node in ast.parse(text).body:
        targets = [each for target in getattr(node, "targets", []) for each in ast.walk(target)]
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        for each in [node, *targets]:
            lines[getattr(each, "name", None) or getattr(each, "id", None)] = first, node.end_lineno
    if missing := [name for name in names if name not in lines]:
        raise LookupError(f"the docs quote {missing[0]} from {source}, which does not define it")
    return "\n".join(text.split("\n")[lines[names[0]][0] - 1 : lines[names[-1]][1]])


def with_excerpts(page: Path) -> str:
    def excerpt(found: re.Match[str]) -> str:
        source = ROOT / found[1]
        link = Path(os.path.relpath(source, page.parent)).as_posix()
        return (
            f"<!-- source: {found[1]} {found[2]} -->\nFrom [`{found[1]}`]({link}):\n\n"
            f"```python\n{code_of(source, found[2].split())}\n```"
        )

    return EXCERPT.sub(excerpt, page.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for page in sorted(ROOT.glob("docs/**/*.md")):
        if (text := with_excerpts(page)) != page.read_text(encoding="utf-8"):
            page.write_text(text, encoding="utf-8", newline="\n")
            print(f"Updated {page.relative_to(ROOT)}")
