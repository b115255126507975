"""What every reader fills in: concepts, edges, and an account of all that it left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from doe_np.data.readers.cells import Row, whole
from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.naming import distinct_names
from doe_np.graph.ordering import numbered_order, reordered
from doe_np.graph.walks import edges_that_close_cycles
from doe_np.support.errors import InputError

MOST_NESTING = 200  # parsers recurse, and this is within their reach on every version of Python
TOO_DEEP = (
    f"it nests more than {MOST_NESTING} levels deep, which is the limit; a flat list of records or "
    "of edges has no such limit"
)
NO_PARENT = {"", "0", "-1", "-", "null", "none", "na", "n/a", "nan", "\\n", "#n/a"}


def check_nesting(brackets: Iterable[str], each_level: int) -> None:
    depth = 0
    for bracket in filter(None, brackets):
        if (depth := depth + (1 if bracket in "([{" else -1)) > each_level * (MOST_NESTING + 1):
            raise InputError(TOO_DEEP)


class Options(NamedTuple):
    """What a person may say about a file. With None, it is worked out from the contents."""

    layout: str | None = None
    parent_first: bool | None = None
    columns: tuple[str, ...] | None = None
    delimiter: str | None = None
    header: bool | None = None
    language: str | None = None

    @property
    def say_how(self) -> bool:
        return self._replace(language=None) != Options()


class Draft:
    """A hierarchy being read. A concept is known by a key: its id, its path or its name."""

    def __init__(self) -> None:
        self.facts: dict[str, str] = {}  # how the file was read
        self.layout_option = "edges"  # the --layout that reads it so
        self.is_sure = False  # whether its format or its header says that these are the edges
        self.remarks: list[str] = []
        self.advice: list[str] = []  # what to try, should the result be doubted
        self.unread_cells: dict[str, list[tuple[str, str]]] = {}  # by title, with each row's key
        self.rows: dict[str, int] = {}
        self.edges: dict[tuple[int, int], None] = {}  # a set that keeps the file's order
        self._aliases: dict[str, dict[int, str]] = defaultdict(dict)
        self._definitions: dict[str, str] = {}  # by key
        self._definition_sources: dict[str, None] = {}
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
            self.remarks.append(f"{what} that are not read: {shown}{more}. {advice}")

    def unread_columns(
        self,
        header: Row | None,
        body: Sequence[Row],
        read: Sequence[int | None],
        advice: str = "To choose the columns, pass --columns",
    ) -> None:
        """The first of the columns that are `read` has the keys."""
        used = {place for row in body for place, cell in enumerate(row.cells) if cell}
        titles = {
            p: (header and header.cell(p)) or f"column {p + 1}" for p in sorted(used - {*read})
        }
        self.unread("Columns", list(titles.values()), advice)
        sample = body[:: len(body) // 2000 + 1]
        for place, title in titles.items():
            self.unread_cells[title] = [
                (whole(r.cell(read[0] or 0)), r.cell(place)) for r in sample
            ]

    def concept(self, key: str, **aliases: str) -> int:
        row = self.rows.setdefault(key, len(self.rows))
        for kind, text in aliases.items():
            if text and self._aliases[kind].setdefault(row, text) != text:
                self.count(f"concepts with a second {kind}, which is ignored", f"{key}: {text}")
        return row

    def define(self, key: str, text: str, source: str) -> None:
        """Give a concept that has been read its definition. `source` says where that was."""
        if not text or key not in self.rows:
            return
        if self._definitions.setdefault(key, text) == text:
            self._definition_sources[source] = None
        else:
            self.count("concepts with a second definition, which is ignored", f"{key}: {text}")

    def edge(self, child: str, parent: str, repeats_are_usual: bool = False) -> None:
        pair = self.concept(child), self.concept(parent)
        if child == parent:
            self.count("self-loops, dropped; the concept is kept", child)
        elif pair not in self.edges:
            self.edges[pair] = None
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
        for child, parent in self._with_ids_for_labels(list(links)):
            if parent not in self.rows and parent.lower() in NO_PARENT:
                if parent:
                    self.count("parents that are taken to mean 'none'", parent)
                continue
            for key, role in ((child, "children"), (parent, "parents")):
                if key not in self.rows:
                    self.count(f"{role} that are never defined; each is kept, named by its id", key)
                    self.concept(key, id=key)
            self.edge(child, parent)

    def _with_ids_for_labels(self, links: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """Some files give each concept an id, and then refer to it by its label."""
        strangers = {key for link in links for key in link if key not in self.rows}
        if not strangers or any(f in self.rows and g in self.rows for f, g in links):
            return links
        labels, keys = self._aliases.get("label", {}), list(self.rows)
        uses = Counter(labels.values())
        if shared := [label for label in uses if uses[label] > 1 and label in strangers]:
            raise InputError(f"parents are given by label, and several are labelled {shared[0]!r}")
        ids = {label: keys[row] for row, label in labels.items() if label in strangers}
        return [(ids.get(child, child), ids.get(parent, parent)) for child, parent in links]

    def labels(self) -> list[str]:
        return [self._aliases.get("label", {}).get(row, key) for key, row in self.rows.items()]

    def ids(self) -> dict[str, str]:
        """From each concept's id, or else its name, to its key."""
        return {self._aliases.get("id", {}).get(row, key): key for key, row in self.rows.items()}

    def relabel(self, labels: Iterable[tuple[str, str]]) -> None:
        old, self._aliases["label"] = self.labels(), {}
        for key, label in labels:
            self.concept(key, label=label)
        for id_, key in self.ids().items():
            if self.rows[key] not in self._aliases["label"]:
                self.count("concepts that --labels does not name", id_)
                self.concept(key, label=old[self.rows[key]])
            self.concept(key, id=id_)

    def notes(self) -> list[str]:
        return self.remarks + [
            f"{what[0].upper()}{what[1:]}: {count:,}, such as {self._examples[what][:80]!r}"
            for what, count in self._counts.items()
        ]

    def finish(self, break_cycles: bool) -> Hierarchy:
        names, aliases = list(self.rows), {}
        if self._aliases:
            rows = range(len(names))
            aliases = {
                kind: [by_row.get(r, "") for r in rows] for kind, by_row in self._aliases.items()
            }
            aliases["label"] = self.labels()
            names = distinct_names(aliases)
            for name, label in zip(names, aliases["label"], strict=True):
                if name != label:
                    self.count("concepts that share a label, and so have longer names", name)
        spellings: dict[str, str] = {}
        for name in names:
            if (other := spellings.setdefault(name.casefold(), name)) != name:
                self.count("names that differ only in case, kept apart", f"{other} and {name}")
        for child, parent in edges_that_close_cycles(list(self.edges)) if break_cycles else []:
            self.remarks.append(f"Dropped to break a cycle: {names[child]!r} -> {names[parent]!r}")
            del self.edges[child, parent]
        definitions = {names[self.rows[key]]: text for key, text in self._definitions.items()}
        if definitions:
            sources = ", ".join(self._definition_sources)
            share = f"{len(definitions):,} of the file's {len(names):,} concepts"
            self.facts["defined"] = f"{share}, by {sources}"
        hierarchy = Hierarchy(names, list(self.edges), aliases, definitions)
        if (order := numbered_order(hierarchy)) is not None:
            hierarchy = reordered(hierarchy, order)
        try:
            return hierarchy.acyclic()
        except InputError as error:
            raise InputError(f"{error}\nMend it, or pass --break-cycles to drop an edge") from None
