"""Formats that have a library of their own: workbooks, RDF, Newick, OBO, YAML and Markdown."""

import io
import json
import socket
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

import doe_np as doe
from doe_np.data.readers import decoding

SAMPLES = Path(__file__).parent / "layouts"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
PETS = {("dog", "mammal"), ("cat", "mammal"), ("mammal", "animal")}
PREFIXES = (
    "@prefix : <http://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
    "@prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
    "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
)
RDF_XML = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
    'xmlns:s="http://www.w3.org/2004/02/skos/core#"><s:Concept rdf:about="http://example.org/a">'
    '<s:prefLabel>{}</s:prefLabel><s:broader rdf:resource="http://example.org/top"/>'
    "</s:Concept></rdf:RDF>"
)


@pytest.mark.parametrize("name", EXPECTED)
def test_one_tree_in_each_publishers_layout(name, edges):
    assert edges((SAMPLES / name).read_bytes()) == set(map(tuple, EXPECTED[name]["edges"]))


def workbook(edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    if edit:
        edit(page)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_of_several_sheets_one_must_be_chosen(edges):
    contents = workbook(Notes=[["Read me"]], Blank=[], Pets=list(PETS))
    with pytest.raises(doe.InputError, match="--sheet from 'Notes', 'Pets'"):
        edges(contents)
    assert edges(contents, sheet="Pets") == edges(contents, sheet=3) == PETS
    with pytest.raises(doe.InputError, match="unknown sheet 'Pest'"):
        edges(contents, sheet="Pest")


def test_a_cell_is_read_as_it_is_shown(edges):
    def edit(page):
        page.merge_cells("B2:B3")
        page["A2"].number_format = "000"

    rows = [["child", "parent"], [7, "agent"], ['a "b"\tc', None], [12.0, "a,b"]]
    assert edges(workbook(edit, A=rows)) == {("007", "agent"), ('a "b"\tc', "agent"), ("12", "a,b")}


def test_a_formula_that_was_never_worked_out_is_not_taken_for_a_blank(edges):
    with pytest.raises(doe.InputError, match=r"cell B3 .* formula with no saved value"):
        edges(workbook(A=[["child", "parent"], ["a", "b"], ["c", "=A2"]]))


def test_a_workbook_that_unpacks_to_too_much_is_refused(edges, monkeypatch):
    with zipfile.ZipFile(file := io.BytesIO(workbook(A=list(PETS))), "a", 8) as archive:
        archive.writestr("padding", bytes(10**6))
    monkeypatch.setattr(decoding, "MOST_BYTES", 10**5)
    with pytest.raises(doe.InputError, match="unpacks to more than"):
        edges(file.getvalue())


def test_labels_come_in_the_chosen_language_and_else_in_english(read, edges):
    text = PREFIXES + ':a skos:prefLabel "Hund"@de, "dog"@en-GB . :b skos:narrower :a ; '
    text += 'skos:prefLabel "pet"@en . :a skos:related :c .'
    assert edges(text) == {("dog", "pet")} and edges(text, language="de") == {("Hund", "pet")}
    assert "no label in 'de'" in read(text, language="de").notes[0]
    with pytest.raises(doe.InputError, match="its languages are de, en, en-gb"):
        read(text, language="fr")


def test_owl_thing_a_restriction_and_a_deprecated_class_are_no_parents(edges):
    text = PREFIXES + ":dog rdfs:subClassOf :pet, owl:Thing, :old, [ a owl:Restriction ] ."
    assert edges(text + " :old owl:deprecated true .") == {("dog", "pet")}


def test_xml_may_declare_its_encoding_and_entities_of_its_own(edges):
    start = '<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE x [<!ENTITY e "au lait">]>'
    contents = (start + RDF_XML.format("caf\xe9 &e;")).encode("latin-1")
    assert edges(contents) == {("caf\xe9 au lait", "top")}


@pytest.mark.parametrize("place", ["context", "list", "import", "scoped", "entity"])
def test_reading_opens_no_other_file_and_no_connection(place, read, tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    (other := tmp_path / "other").write_text('{"@context": {}}')
    contexts = {"context": other.as_uri(), "list": [{}, other.as_uri()]}
    contexts |= {"import": {"@import": other.as_uri()}}
    contexts |= {"scoped": {"x": {"@id": "a:x", "@context": other.as_uri()}}}
    node = {"@id": "a:b", "http://www.w3.org/2004/02/skos/core#broader": {"@id": "a:c"}}
    text = json.dumps({"@context": contexts.get(place), "@graph": [node]})
    if place == "entity":
        text = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{other.as_uri()}">]>' + RDF_XML.format("&e;")
    with pytest.raises(doe.InputError, match=r"never fetched|no other file is read"):
        read(text)


@pytest.mark.parametrize(
    "contents",
    [
        "(" * 5000 + "a,b" + ")" * 5000 + ";",
        "a:\n" + "".join(f"{' ' * depth}n{depth}:\n" for depth in range(1, 900)),
        PREFIXES + ":a :b " + "[ :c " * 5000 + ":d" + " ]" * 5000 + " .",
    ],
    ids=["newick", "yaml", "turtle"],
)
def test_nesting_has_a_limit(contents, read):
    with pytest.raises(doe.InputError, match=r"levels.*limit|limit.*levels"):
        read(contents)


@pytest.mark.parametrize(
    ("library", "module", "contents"),
    [
        ("rdflib", "rdf", PREFIXES),
        ("newick", "phylogenies", "(a,b)c;"),
        ("networkx", "networks", "graph [ ]"),
    ],
)
def test_a_missing_library_names_its_extra(library, module, contents, read, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"doe_np.data.readers.{module}", raising=False)
    with pytest.raises(doe.InputError, match=r"pip install -e '\.\[formats\]'"):
        read(contents)


@pytest.mark.parametrize(
    "contents",
    [
        "((a:1,b:2)95:1,(c,d)95);",
        "[&R] (\n (a[&x={1,2}],b),\n (c,d)\n);\n",
        "#NEXUS\nbegin trees;\n translate 1 a, 2 b, 3 c, 4 d;\n tree t = ((1,2)0.9,(3,4)1);\nend;",
    ],
)
def test_a_fork_with_no_name_or_a_support_value_is_named_after_its_leaves(contents, edges):
    left, right, root = (f"ancestor of {pair}" for pair in ("a and b", "c and d", "a and c"))
    forks = {("a", left), ("b", left), ("c", right), ("d", right)}
    assert edges(contents) == forks | {(left, root), (right, root)}


@pytest.mark.parametrize(
    "contents",
    [
        "[Term]\nid: A\nname: animal\n[Term]\nid: M\nalt_id: M0\nname: mam\\\nmal\nis_a: A!x\n"
        "[Term]\nid: D\nname: dog\nintersection_of: M\nintersection_of: barks_at C\n"
        "[Term]\nid: C\nname: cat\n[Term]\nid: C\nis_a: M0\nintersection_of: A\n",
        "name: animal\nchildren:\n  - name: mammal # warm\n    children: [dog, {name: cat}]\n",
        "---\n- {id: 1, name: animal}\n- id: 2\n  name: mammal\n  parent: 1\n"
        "- {id: 3, name: dog, parent: 2}\n- {id: 4, name: 'cat', parent: 2}\n",
        '- animal:\n  - "mammal":\n    - dog  # barks\n    - cat\n',
        "---\ntitle: Pets\n---\nanimal\n======\n\n```\n# a comment\n- not one\n```\n\n"
        "## **mammal**\n\n<!-- to do -->\n\n- [dog](dog.html) - It barks.\n- `cat`\n\n***\n",
        "| child | parent |\n|---|:---:|\n| dog | mammal |\n| cat | mammal |\n| mammal | animal |",
    ],
    ids=["obo 1.4", "yaml", "yaml records", "yaml lists", "markdown", "a markdown table"],
)
def test_each_is_read_as_its_specification_says(contents, edges, read):
    assert edges(contents) == PETS and len(read(contents).hierarchy) == 4


def test_a_comment_over_yaml_is_no_root(edges):
    nested = "# my pets\nanimal:\n  mammal:\n    - dog\n    - cat\n"
    assert edges(nested) == {("dog", "mammal"), ("cat", "mammal"), ("mammal", "animal")}
    assert edges("# Pets\nmammal:\n- dog\n- cat") == {("dog", "mammal"), ("cat", "mammal")}


def test_yaml_names_stay_text(edges):
    names = ["NO", "007", "1e3", "1.10", "2001-01-01", "on", "12:30", "null"]
    assert edges("top:\n" + "".join(f"  - {name}\n" for name in names)) == {
        (n, "top") for n in names
    }
