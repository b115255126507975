"""Random hierarchies with awkward names survive every layout, and damage raises only our error."""

import contextlib
import csv
import gzip
import io
import itertools
import json
import re

import openpyxl
import pytest
import rdflib
import yaml
from hypothesis import HealthCheck, assume, given, settings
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
    assume(names[0] not in ("null", "nan"))  # as a parent that has no row, these mean none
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


def below(graph, name):
    return [child for child, parent in pairs(graph) if parent == name]


def as_keyed(graph):
    ids = {name: f"k{7 * at}" for at, name in enumerate(graph)}
    rows = [
        [at, name, ids[name], ", ".join(map(ids.get, graph[name]))] for at, name in enumerate(graph)
    ]
    return table([["row", "title", "genre_ref", "subTypeOf"], *rows])


def coded(graph, mark):
    def code(route):
        places = (below(graph, g).index(f) + 1 for g, f in itertools.pairwise(route))
        return mark.join(map(str, ["K2", *places]))

    return [(code(route), route[-1]) for route in routes(graph)]


def as_labelled(graph):
    return table([(*p, 1) for p in pairs(graph)] + [(*p[::-1], 0) for p in pairs(graph)], "\t")


def as_row_numbers(graph):
    names = list(graph)
    return table([(n, names.index(graph[n][0]) if graph[n] else -1) for n in names], "\t")


def as_newick(graph, name):
    inside = ",".join(as_newick(graph, child) for child in below(graph, name))
    return f"({inside})" * bool(inside) + "'" + name.replace("'", "''") + "':0.5"


def as_rdf(syntax):
    def written(graph):
        triples, nodes = (
            rdflib.Graph(),
            {n: rdflib.URIRef(f"urn:x:{at}") for at, n in enumerate(graph)},
        )
        for name, node in nodes.items():
            triples.add((node, rdflib.SKOS.prefLabel, rdflib.Literal(name, "en")))
        for child, parent in pairs(graph):
            triples.add((nodes[child], rdflib.SKOS.broader, nodes[parent]))
        return triples.serialize(format=syntax)

    return written


def as_obo_graph(graph):
    ids = {name: f"X:{at}" for at, name in enumerate(graph)}
    edges = [{"sub": ids[f], "pred": "is_a", "obj": ids[g]} for f, g in pairs(graph)]
    return json.dumps(
        {"graphs": [{"nodes": [{"id": ids[n], "lbl": n} for n in ids], "edges": edges}]}
    )


def as_workbook(graph):
    book = openpyxl.Workbook()
    for row in csv.reader(io.StringIO(as_ids(graph)), delimiter=";"):
        book.active.append(row)
    for cell in book.active["B"]:
        cell.data_type = "s"
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_markdown(graph):
    items = (f"{'  ' * (len(route) - 2)}- {route[-1]}" for route in routes(graph)[1:])
    return f"# {next(iter(graph))}\n\n" + "\n".join(items)


WRITERS = {
    "keyed": as_keyed,
    "labelled": as_labelled,
    "name then code": lambda graph: table([row[::-1] for row in coded(graph, ".")], ";"),
    "codes": lambda graph: table([("code", "name"), *coded(graph, "")]),
    "row-numbers": as_row_numbers,
    "children": lambda graph: table(
        [[n, *below(graph, n)] for n in graph if below(graph, n)], "\t"
    ),
    "padded": lambda graph: table(
        [
            [f"Level {i}" for i in range(1, 11)],
            *(r + ["N/A"] * (10 - len(r)) for r in routes(graph)),
        ]
    ),
    "newick": lambda graph: as_newick(graph, next(iter(graph))) + ";",
    **{syntax: as_rdf(syntax) for syntax in ("turtle", "xml", "nt", "json-ld")},
    "obo graph": as_obo_graph,
    "workbook": as_workbook,
    "yaml": lambda graph: yaml.safe_dump(as_nested(graph)),
    "yaml mapping": lambda graph: yaml.safe_dump({n: below(graph, n) for n in graph}),
    "markdown": as_markdown,
    "paths after a colon": lambda graph: "\n".join(
        f"{code:20} : {' > '.join(route)}"
        for (code, _), route in zip(coded(graph, "-"), routes(graph), strict=True)
    ),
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
TREES = ("paths", "paths with ids", "paths after a colon", "codes", "row-numbers", "newick")
# A few small files are ambiguous. They must say so, and name the option that decides.
MAY_ASK = {name: {"layout": name} for name in ("codes", "row-numbers", "children")}
MAY_ASK |= {"numbered": {"columns": "2,3"}, "labelled": {"columns": "1,2"}}
MAY_ASK |= {"tabs": {"layout": "edges"}, "commas": {"delimiter": ","}}
MAY_ASK |= {"name then code": {"layout": "codes"}}
SAVERS = [
    lambda text: text.encode(),
    lambda text: text.encode("utf-16"),
    lambda text: gzip.compress(text.encode("utf-8-sig")),
]


def saved(contents, saver):
    return contents if isinstance(contents, bytes) else saver(contents)


@pytest.mark.parametrize("layout", WRITERS)
@uses_fixtures
@given(st.data())
def test_a_hierarchy_comes_back_from_each_layout(layout, edges, data):
    graph = data.draw(graphs(most_parents=1 if layout in TREES else 2))
    # A chain of parents and single children is the very same file as edges the other way up.
    assume(layout != "children" or any(len(below(graph, name)) > 1 for name in graph))
    # In a few lines, names that are mostly numbers could be ids, row numbers or support values.
    words = [name for name in graph if re.fullmatch(r"(?!NA|null|nan|1e3).*[^\W\d_].*", name)]
    if layout in ("row-numbers", "children", "header", "newick", "name then code"):
        assume(next(iter(graph)) in words and len(words) > len(graph) / 2)
    contents = saved(WRITERS[layout](graph), data.draw(st.sampled_from(SAVERS)))
    try:
        found = edges(contents)
    except doe.InputError as error:
        assert layout in MAY_ASK and f"--{next(iter(MAY_ASK[layout]))}" in str(error)
        found = edges(contents, **MAY_ASK[layout])
    assert found == set(pairs(graph))


def test_bullets_that_all_have_a_comma_are_no_table(edges):
    assert edges("# Sizes\n## Shoes\n- 7,5\n") == {("Shoes", "Sizes"), ("7,5", "Shoes")}


def test_a_header_over_codes_is_one_though_a_concept_is_called_name(edges):
    assert edges("code,name\nK2,field\nK21,age\nK22,name\n") == {
        ("age", "field"),
        ("name", "field"),
    }


@pytest.mark.parametrize("layout", WRITERS)
@settings(uses_fixtures, max_examples=25)
@given(st.data())
def test_a_damaged_file_is_read_or_raises_our_own_error(layout, read, data):
    saver = data.draw(st.sampled_from(SAVERS[:1] * 4 + SAVERS))
    contents = saved(WRITERS[layout](data.draw(graphs())), saver)
    for _ in range(data.draw(st.integers(1, 3))):
        # A workbook holds the time, so its length varies, and the range of a draw must not.
        at, lost = (
            data.draw(st.integers(0, 10_000)) % (len(contents) + 1),
            data.draw(st.sampled_from([0, 1, 5, 999])),
        )
        noise = data.draw(
            st.binary(max_size=2) | st.sampled_from([bytes([c]) for c in b'\n\t",;[]{}>#:'])
        )
        contents = contents[:at] + noise + contents[at + lost :]
    with contextlib.suppress(doe.InputError):
        assert len(read(contents).hierarchy) > 0
