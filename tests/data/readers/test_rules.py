"""Direction, identity, what is reported, and what is refused."""

import collections
import gzip
import json

import pytest

import doe_np as doe
from doe_np.data.readers import decoding

UPSIDE_DOWN = "".join(f"animal\t{name}\n" for name in ("dog", "cat", *"abcdefgh"))


def test_a_header_decides_the_direction_then_a_plain_shape_and_else_the_child_is_first(read, edges):
    assert ("dog", "animal") in edges(UPSIDE_DOWN)
    assert "10 leaves to 1" in read(UPSIDE_DOWN).facts["direction"]
    assert ("animal", "dog") in edges(UPSIDE_DOWN, parent_first=False)
    assert ("animal", "dog") in edges("child\tparent\n" + UPSIDE_DOWN)
    assert ("animal", "dog") in edges(UPSIDE_DOWN.removesuffix("animal\th\n"))  # nine edges


def test_from_python_every_note_is_a_warning(tmp_path):
    (tmp_path / "loop.tsv").write_text("dog\tanimal\nant\tant\n")
    with pytest.warns(doe.InputWarning, match="Self-loops"):
        doe.read_hierarchy(tmp_path / "loop.tsv")


@pytest.mark.parametrize(
    ("contents", "by_id"),
    [
        ("Shoes > Other\nHats > Other\nOther\n", "Hats>Other"),
        ("1 - Shoes > Other\n2 - Hats > Other\n3 - Other\n", "2"),
        ("id,name,parent\n1,Shoes,\n2,Hats,\n3,Other,1\n4,Other,2\n5,Other,\n", 4),
    ],
)
def test_a_shared_label_lists_names_that_can_be_pasted_back(contents, by_id, read):
    hierarchy = read(contents).hierarchy
    with pytest.raises(doe.InputError, match="'Other' means 3 concepts") as error:
        hierarchy.concept("Other")
    listed = str(error.value).splitlines()[1:]
    assert len({hierarchy.concept(line) for line in listed}) == 3
    assert hierarchy.parents.of(hierarchy.concept(by_id)).tolist() == [hierarchy.concept("Hats")]


def test_an_id_that_is_another_concepts_label_reaches_its_own_concept(read):
    hierarchy = read("id,name,parent\n1,top,\n2,1,1\n").hierarchy
    assert hierarchy.names == ("top", "1 [2]") and hierarchy.concept("1") == 0


def test_ids_with_points_on_purpose_are_left_alone(read):
    hierarchy = read("id,parent,name\n1,,a\n1.0,1,b\n1.1,1,c\n1.10,1,d\n").hierarchy
    assert hierarchy.naming.aliases["id"] == ["1", "1.0", "1.1", "1.10"]


def test_a_stray_quote_in_a_file_of_tabs_is_part_of_the_name(edges):
    assert edges('"big\tsize\n5" nail\tsize\n') == {('"big', "size"), ('5" nail', "size")}


@pytest.mark.parametrize(
    ("contents", "note"),
    [
        ("a\tb\na\tb\na\tb\n", "Repeated edges, each kept once: 2"),
        ("a\tb\nc\tc\n", "Self-loops, dropped; the concept is kept: 1, such as 'c'"),
        ("id,name,parent\n1,a,\n2,b,1\n3,c,99\n", "Parents that are never defined"),
        ("id,name,parent\n1,a,\n2,b,1\n,c,1\n", "Rows with no concept in them, dropped: 1"),
        ("id,name,parent\n1,a,\n2,b,1\n2,c,\n", "a second label"),
        ("Dog\tpet\ndog\tpet\n", "differ only in case, kept apart: 1, such as 'Dog and dog'"),
        ("Menu\nchild,parent\na,b\n", "Title rows, skipped: 1, such as 'Menu'"),
        ("this,that\na,b\nc,b\n", "If it is a header, pass --header"),
        ("a\tNULL\nb\ta\n", "taken to mean 'none': 1, such as 'NULL'"),
        ("a\n  b\n    x\n  c\n    x\n", "more than one place"),
        (
            "[Term]\nid: 1\nis_obsolete: true\n[Term]\nid: 2\nis_a: 1\n[Term]\nid: 3\nis_a: 2",
            "Edges to obsolete terms",
        ),
    ],
)
def test_nothing_is_dropped_or_guessed_silently(contents, note, read):
    assert note in " ".join(read(contents).notes)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("", "it is empty"),
        (" \n\n", "it is empty"),
        ("# nothing\n", "only comments"),
        ("child,parent\n", "a header, and no rows"),
        (bytes(range(256)), "binary"),
        (b"PK\x03\x04 a workbook", "Save As"),
        ('<?xml version="1.0"?>\n<shop/>', "XML that is not RDF"),
        ("Prefix(:=<a:b>)\nOntology(", "Save it as RDF/XML or Turtle"),
        ("# An ontology\n@prefix owl: <x> .\n", "no concepts"),
        ("@prefix : <a:b> .\n:a :b .", "not valid RDF.*line 2"),
        ('// Pets\n{"a": ["b"]}', "line 1.*JSON has no comments"),
        ('{"a": ["b"],\n // Pets\n "c": []}', "line 2.*JSON has no comments"),
        ("t\xedmto\tbude\u0161\n".encode("cp852"), "not UTF-8, and may be cp852.*--encoding"),
        ("a\tb\n\u043f\u0451\u0441\u0438\u043a\tb\n".encode("cp1251"), "may be cp1251"),
        ("caf\xe9,th\xe9\n".encode() * 50 + b"bad\xff,x", "line 51 is not UTF-8"),
        ("a\n    b\n  c\n", "indent of line 3, 'c', matches no line above"),
        ("tree {\n  node a {\n    size 3;\n  }\n}\n", "a format that is not read"),
        ("name,parent\nb,a\nc,#N/A\n", "cell B3 .* has #N/A"),
        ('child,parent\ncat,pet\ndog,"mammal;pet"', "list of other concepts"),
        (
            "".join(f"{f},{g}\n" for f, g in ["xy", *zip("bcdefghijkl", "a" * 11, strict=True)]),
            "--no-header",
        ),
        ("Department,Team\nA,a\nA,b\nC,c", "--child-first or --parent-first"),
        (gzip.compress(b"a\tb\n" * 99)[:-9], "damaged or cut short"),
        ("a\tb\nb\tc\nc\ta\n", "cycle: (a -> b|b -> c|c -> a) -> . -> .\n.*--break-cycles"),
        ("a,b\nc,b\nd, the first,b\n", "line 3 has 3 cells"),
        ('a,b\n"c,b\nd,b\n', "line 2 has a stray quote"),
        ("name,region,code\nPeru,Americas,PE\n", "--columns"),
        ("0,5,6\n1,7,6\n", "--columns"),
        ("source,target\na,b\n", "--child-first or --parent-first"),
        ("a b\n b c\nd b\n", "--layout outline or --layout edges"),
        ("It was a dark and stormy night\nand so on\n", "cannot tell its layout"),
        ("a > b\na >  > c\n", "line 2 has an empty step"),
        ('{"name": "a", "children": [', "not valid JSON at line 1"),
        ('{"a": ["b"], "a": ["c"]}', "the key 'a' twice"),
        ('{"dog": "mammal"}', "does not say which is the parent"),
        ('{"name": "a", "children": [{"size": 1}]}', "neither a name nor an id"),
        ("[Term]\nname: a\n", "needs one id"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(contents, cause, read):
    with pytest.raises(doe.InputError, match=f"cannot read .*hierarchy: .*{cause}"):
        read(contents)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"columns": "child,prent"}, "unknown column 'prent'; choose from child, parent"),
        ({"columns": "child"}, "two or more"),
        ({"columns": [0, 1]}, "numbers from 1"),
        ({"columns": "1,5"}, "numbers up to 2"),
        ({"parent_first": True}, "already says"),
        ({"layout": "pie"}, "unknown layout"),
        ({"layout": "outline", "columns": "1,2"}, "for tables"),
        ({"sheet": "1"}, "for workbooks"),
        ({"language": "de"}, "for RDF"),
        ({"delimiter": "::"}, "one character"),
        ({"encoding": "klingon"}, "unknown encoding"),
        ({"header": "no"}, "True or False"),
    ],
    ids=str,
)
def test_a_bad_option_is_named(options, cause, read):
    with pytest.raises(doe.InputError, match=cause):
        read("child,parent\na,b\n", **options)


def test_a_folder_a_missing_file_and_too_large_a_file(tmp_path, read, monkeypatch):
    for path, cause in [(tmp_path, "a folder"), (tmp_path / "none", "No such"), (3, "the path")]:
        with pytest.raises(doe.InputError, match=cause):
            doe.read_hierarchy(path)
    monkeypatch.setattr(decoding, "MOST_BYTES", 1000)
    with pytest.raises(doe.InputError, match="which is the limit"):
        read(gzip.compress(b"a\tb\n" * 1000))


def test_a_chain_5000_deep_needs_no_recursion(read):
    records = [{"id": i, "child_ids": [i + 1] * (i < 5000)} for i in range(5001)]
    for contents in (
        "".join(f"n{i + 1}\tn{i}\n" for i in range(5000)),
        "".join("\t" * i + f"n{i}\n" for i in range(5001)),
        json.dumps(records),
    ):
        assert len(read(contents).hierarchy.edges) == 5000


def test_json_may_nest_200_deep_and_no_more(read):
    def nested(depth):
        return "".join(f'{{"name": "{i}", "children": [' for i in range(depth + 1)) + "]}" * (
            depth + 1
        )

    assert len(read(nested(200)).hierarchy.edges) == 200
    with pytest.raises(doe.InputError, match="more than 200 levels"):
        read(nested(5000))


def test_a_closure_of_five_billion_pairs_is_refused_before_any_is_made(monkeypatch):
    chain = doe.Hierarchy.from_edges((i + 1, i) for i in range(100_000))
    monkeypatch.delattr("numpy.concatenate")
    with pytest.raises(doe.InputError, match=r"50,000,000 pairs.*--no-closure"):
        doe.train(chain)


def test_edges_come_from_any_iterable_of_pairs():
    row = collections.namedtuple("Pandas", "Index child parent")
    for edges in ([row(0, "1", "2")], {1: 2}.items(), iter([[1, "2"]])):
        assert doe.Hierarchy.from_edges(edges).names == ("1", "2")
