"""What every reader fills in: concepts, edges, and an account of all that it left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.naming import distinct_names
from doe_np.support.errors import InputError

NO_PARENT = {"", "0", "-1", "-", "null", "none", "na", "n/a", "nan", "\\n", "#n/a"}


@dataclass(frozen=True)
class Options:
    """What a person may say about a file. With None, it is worked out from the contents."""

    layout: str | None = None
    parent_first: bool | None = None
    columns: tuple[str, ...] | None = None
    delimiter: str | None = None
    header: bool | None = None


class Draft:
    """A hierarchy being read. A concept is known by a key: its id, its path or its name."""

    def __init__(self) -> None:
        self.facts: dict[str, str] = {}  # how the file was read
        self.doubts: list[str] = []
        self.direction_is_assumed = False
        self.rows: dict[str, int] = {}
        self._edges: set[tuple[int, int]] = set()
        self._aliases: dict[str, dict[int, str]] = defaultdict(dict)
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def count(self, what: str, example: str) -> None:
        """Note something that was left out or altered."""
        self._counts[what] += 1
        self._examples.setdefault(what, example)

    def unread(self, what: str, names: list[str], advice: str) -> None:
        """Note columns or keys that have something in them, and were not read."""
        if names:
            more = f" and {len(names) - 8:,} more" * (len(names) > 8)
            shown = ", ".join(repr(name[:40]) for name in names[:8])
            self.doubts.append(f"{what} that are not read: {shown}{more}. {advice}")

    def concept(self, key: str, **aliases: str) -> int:
        row = self.rows.setdefault(key, len(self.rows))
        for kind, text in aliases.items():
            if text and self._aliases[kind].setdefault(row, text) != text:
                self.count(f"concepts with a second {kind}, which is ignored", f"{key}: {text}")
        return row

    def edge(self, child: str, parent: str, repeats_are_usual: bool = False) -> None:
        pair = self.concept(child), self.concept(parent)
        if child == parent:
            self.count("self-loops, dropped; the concept is kept", child)
        elif pair not in self._edges:
            self._edges.add(pair)
        elif not repeats_are_usual:
            self.count("repeated edges, each kept once", f"{child} -> {parent}")

    def chain(self, keys: Iterable[str], repeats_are_usual: bool = False) -> None:
        """Join each concept to the next, its parent. Blanks are passed over."""
        present = [key for key in keys if key]
        for key in present:
            self.concept(key)
        for place, (child, parent) in enumerate(pairwise(present)):
            self.edge(child, parent, repeats_are_usual or place > 0)

    def edges_by_id(self, links: Iterable[tuple[str, str]]) -> None:
        """Add (child, parent) links between concepts that should all have been defined."""
        for child, parent in links:
            if parent not in self.rows and parent.lower() in NO_PARENT:
                if parent:
                    self.count("parents that are taken to mean 'none'", parent)
                continue
            for key, role in ((child, "children"), (parent, "parents")):
                if key not in self.rows:
                    self.count(f"{role} that are never defined; each is kept, named by its id", key)
                    self.concept(key, id=key)
            self.edge(child, parent)

    def notes(self) -> list[str]:
        return self.doubts + [
            f"{what[0].upper()}{what[1:]}: {count:,}, such as {self._examples[what][:80]!r}"
            for what, count in self._counts.items()
        ]

    def finish(self) -> tuple[Hierarchy, list[str]]:
        """The hierarchy, and what a person should know about how it differs from the file."""
        if not self.rows:
            raise InputError("it has no concepts in it")
        if not self._edges:
            self.doubts.append("No concept is under another. Check --layout and --delimiter")
        names, aliases = list(self.rows), {}
        if self._aliases:
            rows = range(len(names))
            aliases = {
                kind: [by_row.get(r, "") for r in rows] for kind, by_row in self._aliases.items()
            }
            aliases["label"] = [self._aliases["label"].get(row, names[row]) for row in rows]
            names = distinct_names(aliases)
            for name, label in zip(names, aliases["label"], strict=True):
                if name != label:
                    self.count("concepts that share a label, and so have longer names", name)
        spellings: dict[str, str] = {}
        for name in names:
            if (other := spellings.setdefault(name.casefold(), name)) != name:
                self.count("names that differ only in case, kept apart", f"{other} and {name}")
        return Hierarchy(names, list(self._edges), aliases).acyclic(), self.notes()
