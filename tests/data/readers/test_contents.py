"""Tables whose contents say how to read them, and results that are doubted."""

import json
import re

import pytest
import yaml
from click.testing import CliRunner

import doe_np as doe
from doe_np.cli import main

PETS = {("dog", "mammal"), ("cat", "mammal"), ("mammal", "animal")}
NAMES = ("animal", "mammal", "dog", "cat")


def table(header, *columns, mark=","):
    """A row for each of the four pets. In a column, spaces part the cells and _ is a blank."""
    rows = zip(*(NAMES if each == "*" else each.split() for each in columns), strict=True)
    return "\n".join([header, *(mark.join(row).replace("_", "") for row in rows)]).lstrip()


PAIRS = "dog,mammal,{0}\ncat,dog,{1}\ncat,mammal,{0}\nmammal,animal,{0}\ndog,cat,{1}"
SPELLINGS = {
    "a key with any title": table("Nr,Bezeichnung,parent", "7 8 9 3", "*", "_ 7 8 8"),
    "a key beside a name": table("name,sku,parent", "*", "k7 k8 k9 k3", "_ k7 k8 k8"),
    "an id that only counts": table(
        "id,code,name,parent_code", "1 2 3 4", "4 3 1 2", "*", "_ 4 3 3"
    ),
    "a counter and an id": table("row,genre_id,title,parent", "1 2 3 4", "2 1 4 3", "*", "0 2 1 1"),
    "a long parent title": table("tax_id,parent_tax_id,name", "7 8 9 3", "7 7 8 8", "*"),
    "no title that we know": table("a,b,c,d", "x x y y", "k7 k8 k9 k3", "*", "_ k7 k8 k8"),
    "no titles": table("", "k7 k8 k9 k3", "_ k7 k8 k8", "*", mark="\t"),
    "only the word parent": table("beast,parent", "*", "_ animal mammal mammal"),
    "NA for no parent": table("name,parent", "*", "NA animal mammal mammal"),
    "a column of ancestors": table("id,name,parent,top", "a m d c", "*", "_ a m m", "a a a a"),
    "a column of small counts": table("id,name,parent,n", "1 2 3 4", "*", "_ 1 2 2", "2 1 4 3"),
    "a column of relatives": table("id,name,parent,related", "a m d c", "*", "_ a m m", "_ _ c d"),
    "children by id": table("id,name,child_ids", "7 8 9 3", "*", "8 9|3 _ _"),
    "children by name": table("name,children", "*", "mammal dog;cat _ _"),
    "codes after the name": table("Name,Note,Key", "*", "x x _ x", "B B-1 B-1-1 B-1-2"),
    "codes as in ICD-10": table("", "A01 A01.1 A01.11 A01.12", "*"),
    "codes as in NACE": table("", "01 01.1 01.11 01.13", "*", mark=";"),
    "codes under a range": table("Code,Title", "31-33 321 3211 3219", "*"),
    "codes that were floats": table("code,title", "11.0 111.0 1111.0 1112.0", "*"),
    "paths among columns": "key,name,path,n\n"
    + "\n".join(
        f"k{i},{p.split()[-1]},{p},5"
        for i, p in enumerate(
            ["animal", "animal > mammal", "animal > mammal > dog", "animal > mammal > cat"]
        )
    ),
    "labels of 1 and 0": PAIRS.format(1, 0),
    "labels in words": "hyponym,hypernym,is_hypernym\n" + PAIRS.format("True", "False"),
    "labels under any title": "child,parent,flag\n" + PAIRS.format("yes", "no"),
    "labels beside ids": "child_id,parent_id,label\n" + PAIRS.format(1, -1),
    "a flag that is no label": "child,parent,barks\ndog,mammal,1\ncat,mammal,0\nmammal,animal,0",
    "levels padded with dashes": "L1,L2,L3\nanimal,-,-\nanimal,mammal,dog\nanimal,mammal,cat",
    "a very long unread cell": "child,parent,note\ndog,mammal,"
    + "x" * 200_000
    + "\ncat,mammal\nmammal,animal",
    "a title run together": table("ID,NAME,SUBTYPEOF", "7 8 9 3", "*", "_ 7 8 8"),
    "yaml whose key has any title, with wrapped lines": "pets:\n"
    + "".join(
        f"- since: 2.0\n  pet_key: {k}\n  name: {n}\n  about: long\n    text\n  parent_key: {p}\n"
        for k, n, p in zip("amdc", NAMES, ["null", *"amm"], strict=True)
    ),
    "json whose key has any title": json.dumps(
        [
            {"ref": k, "name": n, "parent": p}
            for k, n, p in zip("amdc", NAMES, [None, *"amm"], strict=True)
        ]
    ),
}


@pytest.mark.parametrize("way", SPELLINGS)
def test_the_contents_decide(way, edges, read):
    assert edges(SPELLINGS[way]) == PETS and len(read(SPELLINGS[way]).hierarchy) == 4


def test_a_first_pair_with_an_odd_label_is_not_taken_for_a_header(read):
    notes = read("pug,dog,?\n" + PAIRS.format(1, 0)).notes
    assert any("no label" in note and "pug" in note for note in notes)


def test_yaml_records_with_no_known_key_are_not_taken_for_an_outline(read):
    with pytest.raises(doe.InputError, match="--columns"):
        read("".join(f"- what: {name}\n  size: 3\n  legs: 4\n  home: here\n" for name in NAMES))


@pytest.mark.parametrize("header", ["", "a,b,c\n"])
def test_choosing_the_columns_does_not_make_a_false_pair_true(header, edges):
    assert edges(header + PAIRS.format(1, 0), columns="1,2") == PETS


@pytest.mark.parametrize(
    "contents",
    [
        "id,name,parent1,parent2\na,animal,,\np,pet,,\nd,dog,a,p",
        'id,name,broader\na,animal,\np,pet,\nd,dog,"a, p"',
        "id,name,parent\n1,animal,\n2,pet,\n3,dog,1 2",
        "name,parent\nanimal,\npet,\ndog,animal|pet",
        "animal;A01\npet;B01\ndog;A01.5\ndog;B01.7",
    ],
)
def test_a_row_may_give_several_parents(contents, edges):
    assert edges(contents) == {("dog", "animal"), ("dog", "pet")}


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        ("L1,L2\nAfrica,NA\nAfrica,ZA\nAsia,JP", {("NA", "Africa")}),
        ("L1,L2,L3\nW,NA,US\nW,EU,NA\nW,AF,NA", {("US", "NA"), ("NA", "W")}),
        ("B12,vitamin\nB1,vitamin\nB6,vitamin\nB,vitamin", {("B12", "vitamin")}),
        ("1,Shop\n1.1,Shoes\n1.2,Hats\n1.10,Bags", {("Bags", "Shop")}),
        ("1,Shop\n1.1,Shoes\n1.2.1,Caps", {("Caps", "1.2"), ("1.2", "Shop")}),
        (
            "\u0645\u06cc\u200c\u0631\u0648\tto\u200cp\nb\tto\xadp",
            {("\u0645\u06cc\u200c\u0631\u0648", "top")},
        ),
    ],
)
def test_what_only_looks_like_a_convention_is_kept(contents, expected, edges):
    found = edges(contents)
    assert expected <= found and sum(child == "NA" for child, _ in found) <= 1


@pytest.mark.parametrize(
    ("contents", "why", "mend"),
    [
        ("[Term]\nid: a", "only one concept", None),
        ("- dog\n- cat", "no concept is under another", None),
        ("".join(f"{n},name{n}\n" for n in range(1, 30)), "29 of its 29 edges join no other", None),
        (table("", "1 11 12 13", "*") + "\n111,x\n2,y", "join no other", "codes"),
        (table("", "*", "0 1 2 2", mark=" "), "parents are bare numbers", "row-numbers"),
        (table("name,parent", "*", "0 1 2 2"), "parents are bare numbers", "row-numbers"),
        ("A > B|1\nA > C|2\nA > D|3\nA > E|4\nA", "still have '|'", None),
        (
            table("id,name,parent,also", "a m d c", "*", "_ _ m m", "d c a a"),
            "'also' is not read",
            None,
        ),
        ("child,parent1,parent2\ndog,mammal,animal\ncat,mammal,animal", "'parent2' is not", None),
    ],
)
def test_a_result_that_is_unlike_a_hierarchy_stops_and_an_option_gets_through(
    contents, why, mend, read
):
    with pytest.raises(doe.InputError, match=re.escape(why)) as error:
        read(contents)
    message = str(error.value)
    assert message.splitlines()[1].startswith("  '")
    as_it_is = re.search(r"right as it is, pass --layout (\S+)\.", message)[1]
    assert why[1:] in " ".join(read(contents, layout=as_it_is).notes)
    if mend:
        assert f"pass --layout {mend}." in message
        hierarchy = read(contents, layout=mend).hierarchy
        assert hierarchy.parents.of(hierarchy.concept("mammal")) == [hierarchy.concept("animal")]


@pytest.mark.parametrize(
    ("contents", "layout"),
    [
        ("animal mammal\nmammal dog cat", "children"),
        ("dog,mammal\ncat,mammal\nmammal,animal\nanimal", "parents"),
    ],
)
def test_rows_may_be_said_to_list_children_or_parents(contents, layout, edges):
    assert edges(contents, layout=layout) == PETS


@pytest.mark.parametrize(
    "labels",
    [
        "n1\tanimal\nn2\tmammal\nn3\tdog\nn4\tcat\nn5\tunused, and long",
        "n1 animal\nn2 mammal\nn3 dog\nn4 cat\nn5 unused, and long",
        table("kind,title,wnid", "w x y z", "*", "n1 n2 n3 n4"),
        json.dumps({f"n{at}": name for at, name in enumerate(NAMES, 1)}),
    ],
)
def test_names_may_come_from_a_second_file(labels, edges, read, tmp_path):
    (path := tmp_path / "labels").write_text(labels)
    assert edges("n2 n1\nn3 n2\nn4 n2", labels=path) == PETS
    reading = read("n2 n1\nn9 n2", labels=path)
    assert reading.hierarchy.concept("n2") == reading.hierarchy.concept("mammal")
    assert reading.notes == ["Concepts that --labels does not name: 1, such as 'n9'"]
    with pytest.raises(doe.InputError, match="labels: it has none of the hierarchy's ids"):
        read("a b\nc b", labels=path)


def test_of_ncbis_names_the_scientific_one_is_read(edges, tmp_path):
    rows = [(1, "all", "synonym"), (1, "root", "scientific name"), (2, "Canis", "scientific name")]
    (path := tmp_path / "names").write_text(
        "".join(f"{i}\t|\t{n}\t|\t\t|\t{k}\t|\n" for i, n, k in rows)
    )
    nodes = "1\t|\t1\t|\tno rank\t|\n2\t|\t1\t|\tgenus\t|\n"
    assert edges(nodes, labels=path) == {("Canis", "root")}


def test_breaking_cycles_lists_every_edge_that_it_drops(read, edges):
    contents = "a\ttop\nb\ta\nc\tb\na\tc\nx\ty\ny\tx\nz\ty"
    with pytest.raises(doe.InputError, match="--break-cycles"):
        read(contents)
    assert len(edges(contents, break_cycles=True)) == 5
    dropped = [f"Dropped to break a cycle: {edge}" for edge in ("'a' -> 'c'", "'y' -> 'x'")]
    assert read(contents, break_cycles=True).notes == dropped


def test_training_on_a_files_subtree(tmp_path):
    (path := tmp_path / "pets").write_text(SPELLINGS["no titles"])
    line = ["train", str(path), "--subtree", "k8", "--epochs", "1", "-o", str(tmp_path / "m.npz")]
    assert CliRunner().invoke(main, line).exit_code == 0
    assert set(doe.load(tmp_path / "m.npz").names) == {"mammal", "dog", "cat"}


def record(id_, name, *children):
    return {"id": id_, "name": name, "children": list(children)}


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_ids_that_only_tell_siblings_apart_do_not_merge_concepts(dump, read, edges):
    shoes = record("s", "Shoes", record("a", "Boots", record("x", "Wellies")), record("b", "Other"))
    hats = record("h", "Hats", record("a", "Caps", record("y", "Berets")), record("b", "Other"))
    contents = dump([shoes, hats])
    assert edges(contents) == {
        *[("Boots", "Shoes"), ("Wellies", "Boots"), ("Shoes > Other", "Shoes")],
        *[("Caps", "Hats"), ("Berets", "Caps"), ("Hats > Other", "Hats")],
    }
    layout = re.search(r"such as 'a' mean different .*--layout (\w+)", read(contents).notes[0])[1]
    assert {("Other", "Shoes"), ("Other", "Hats")} < edges(contents, layout=layout)


@pytest.mark.parametrize("again", [record("d", "dog"), record("d", "Dog", record("p", "pug"))])
def test_a_record_that_is_nested_twice_has_two_parents(again, edges):
    dog = record("d", "dog", record("p", "pug"))
    found = edges(json.dumps([record("m", "mammal", dog), record("t", "pet", again)]))
    assert found == {("pug", "dog"), ("dog", "mammal"), ("dog", "pet")}
