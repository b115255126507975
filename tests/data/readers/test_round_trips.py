"""Random hierarchies with awkward names survive every layout, and damage raises only our error."""

import contextlib
import csv
import gzip
import io
import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import doe_np as doe

AWKWARD = [
    *("null", "nan", "NA", "007", "1e3", "12.0", "a,b", "C#", "$5 & $10", "_x", "=1+1", "0", "-1"),
    *(
        "Dog",
        "dog",
        "a;b",
        "a|b",
        "it's",
        '5" nail',
        '"quoted"',
        "two words",
        "#1",
        "a\\b",
        "x ! y",
    ),
    *("caf\xe9", "\u72ac", "\N{DOG FACE}", "[x]", "{y}", "a: b", "True", "+44", "@home", "name"),
]
uses_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@st.composite
def graphs(draw, most_parents=2):
    """Names, with each one's parents among those before it. The first is the only root."""
    names = draw(st.lists(st.sampled_from(AWKWARD), min_size=3, max_size=9, unique=True))
    return {
        name: draw(
            st.lists(st.sampled_from(names[:at]), min_size=1, max_size=most_parents, unique=True)
        )
        if at
        else []
        for at, name in enumerate(names)
    }


def pairs(graph):
    return [(name, parent) for name, parents in graph.items() for parent in parents]


def table(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def routes(graph, name=None):
    """Every way down from the root, depth first."""
    name = name or next(iter(graph))
    below = [
        route for child, parent in pairs(graph) if parent == name for route in routes(graph, child)
    ]
    return [[name], *([name, *route] for route in below)]


def as_ids(graph):
    ids = {name: 10 + at for at, name in enumerate(graph)}
    rows = [
        [ids[name], name, ids.get(parent, "")] for name in graph for parent in graph[name] or [None]
    ]
    return table([["id", "name", "parent_id"], *rows], ";")


def as_obo(graph):
    ids = {name: f"X:{at}" for at, name in enumerate(graph)}
    escaped = {name: re.sub(r"([\\!{])", r"\\\1", name) for name in graph}
    return "".join(
        f"[Term]\nid: {ids[name]}\nname: {escaped[name]}\n"
        + "".join(f"is_a: {ids[parent]} ! {parent}\n" for parent in graph[name])
        for name in graph
    )


def as_nested(graph, name=None):
    name = name or next(iter(graph))
    return {"name": name, "children": [as_nested(graph, f) for f, g in pairs(graph) if g == name]}


def as_records(graph):
    ids = {name: f"/m/{at}" for at, name in enumerate(graph)}
    below = {name: [ids[f] for f, g in pairs(graph) if g == name] for name in graph}
    return json.dumps([{"id": ids[n], "name": n, "child_ids": below[n]} for n in graph])


WRITERS = {
    "tabs": lambda graph: table(pairs(graph), "\t"),
    "commas": lambda graph: table(pairs(graph)),
    "numbered": lambda graph: table([(at, *pair) for at, pair in enumerate(pairs(graph))], "\t"),
    "header": lambda graph: table([("parent", "child"), *(pair[::-1] for pair in pairs(graph))]),
    "levels": lambda graph: table([[f"Level {i}" for i in range(1, 10)], *routes(graph)]),
    "ids": as_ids,
    "obo": as_obo,
    "records": as_records,
    "nested": lambda graph: json.dumps(as_nested(graph)),
    "dashes": lambda graph: "\n".join(
        f"{'--' * (len(r) - 1)} {r[-1]}".strip() for r in routes(graph)
    ),
    "indents": lambda graph: "\n".join(
        "\t" * (len(route) - 1) + route[-1] for route in routes(graph)
    ),
    "paths": lambda graph: "\n".join(" > ".join(route) for route in routes(graph)),
    "paths with ids": lambda graph: "\n".join(
        f"{900 + at} - {' > '.join(route)}" for at, route in enumerate(routes(graph))
    ),
}
SAVERS = [
    lambda text: text.encode(),
    lambda text: text.encode("utf-16"),
    lambda text: gzip.compress(text.encode("utf-8-sig")),
]


@pytest.mark.parametrize("layout", WRITERS)
@uses_fixtures
@given(st.data())
def test_a_hierarchy_comes_back_from_each_layout(layout, edges, data):
    graph = data.draw(graphs(most_parents=1 if "paths" in layout else 2))  # a path is an identity
    contents = data.draw(st.sampled_from(SAVERS))(WRITERS[layout](graph))
    try:
        found = edges(contents)
    except doe.InputError as error:  # a few tiny files of numbers are ambiguous, and must say so
        assert layout == "numbered" and "--columns" in str(error)
        found = edges(contents, columns="2,3")
    assert found == set(pairs(graph))


@pytest.mark.parametrize("layout", WRITERS)
@uses_fixtures
@given(st.data())
def test_a_damaged_file_is_read_or_raises_our_own_error(layout, read, data):
    contents = data.draw(st.sampled_from(SAVERS[:1] * 4 + SAVERS))(
        WRITERS[layout](data.draw(graphs()))
    )
    for _ in range(data.draw(st.integers(1, 3))):
        at, lost = (
            data.draw(st.integers(0, len(contents))),
            data.draw(st.sampled_from([0, 1, 5, 999])),
        )
        noise = data.draw(
            st.binary(max_size=2) | st.sampled_from([bytes([c]) for c in b'\n\t",;[]{}>#:'])
        )
        contents = contents[:at] + noise + contents[at + lost :]
    with contextlib.suppress(doe.InputError):
        assert len(read(contents).hierarchy) > 0
