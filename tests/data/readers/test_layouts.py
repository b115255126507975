"""One small hierarchy in every layout, and one table saved in every way."""

import bz2
import gzip
import json
import lzma
import os
from pathlib import Path

import pytest

import doe_np as doe
from doe_np.data.readers import read_file

PETS = {("dog", "mammal"), ("cat", "mammal"), ("mammal", "animal")}
NESTED = {"name": "mammal", "children": [{"name": "dog", "size": 1}, {"name": "cat"}]}
LAYOUTS = {
    "tabs": "dog\tmammal\ncat\tmammal\nmammal\tanimal",
    "spaces": "dog mammal\ncat  mammal\nmammal animal\n",
    "numbered rows": "0\tdog\tmammal\n1\tcat\tmammal\n2\tmammal\tanimal\n",
    "a header, parent first": ",parent,child,x\n0,mammal,dog,a\n1,mammal,cat,a\n2,animal,mammal,a",
    "names and parents": "Name,Parent\nanimal,\nmammal,animal\ndog,mammal\ncat,mammal\n",
    "subcategories": "Category,Subcategory\nmammal,dog\nmammal,cat\nanimal,mammal\n",
    "levels": "Level 1,Level 2,Level 3\nanimal,mammal,dog\nanimal,mammal,cat\nanimal,,\n",
    "ids": "id,atlas_id,name,parent_structure_id\n7,1,animal,\n8,1,mammal,7\n9,1,dog,8\n3,1,cat,8",
    "ids from pandas": "id,parentId,name\n7,,animal\n8,7.0,mammal\n9,8.0,dog\n3,8.0,cat\n",
    "ids with no header": "7,animal,0\n8,mammal,7\n9,dog,8\n3,cat,8\n",
    "ids, with parents by "
    "label": "id,name,parent\n7,animal,NULL\n8,mammal,animal\n9,dog,mammal\n3,cat,mammal",
    "ids under a "
    "title": "IDs\t\t\tTiers\r\nUnique ID\tParent\tName\tTier 1\t\r\nA\t\tanimal\tanimal\t\r\n"
    "B\tA\tmammal\tanimal\tnote\r\nC\tB\tdog\tanimal\t\r\nD\tB\tcat\tanimal\t\r\n",
    "paths": "# version 3\nanimal\nanimal > mammal\nanimal > mammal > dog\nanimal > mammal > cat\n",
    "paths of leaves alone": "animal>mammal>dog\nanimal>mammal>cat\n",
    "paths with "
    "ids": "1 - animal\n2 - animal > mammal\n5 - animal > mammal > dog\n4 - animal > mammal > cat",
    "paths in a "
    "column": "id,category\n1,animal\n5,animal > mammal > dog\n4,animal > mammal > cat\n",
    "dashes": "animal\n\n-- mammal\n---- dog\n---- cat\n",
    "an outline of tabs": "animal\n\tmammal\n\t\tdog\n\t\tcat\n",
    "an outline of spaces": "animal\n  mammal\n    dog\n    cat\n",
    "bullets": "- animal\n  * mammal\n    + dog\n    + cat\n",
    "numbered items": "1. animal\n   1. mammal\n      9. dog\n      10. cat\n",
    "an outline in a spreadsheet": "animal,,\n,mammal,\n,,dog\n,,cat\n",
    "obo": "format-version: 1.2\n\n[Term]\nid: X:1\nname: animal\n\n[Term]\nid: X:2\nname: mammal\n"
    'is_a: X:1 {source="me"} ! animal\n\n[Term]\nid: X:3\nname: dog\nis_a: X:2 ! mammal\n'
    "relationship: part_of X:1\n\n[Term]\nid: X:4\nname: cat\nis_a: X:2\n\n"
    "[Term]\n"
    "id: X:5\n"
    "name: dodo\n"
    "is_a: X:1\n"
    "is_obsolete: true\n"
    "\n"
    "[Typedef]\n"
    "id: part_of\n"
    "is_a: y\n",
    "nested json": json.dumps({"name": "animal", "children": [NESTED]}),
    "json with child ids": json.dumps(
        [
            {"id": "a", "name": "animal", "child_ids": ["m"]},
            {"id": "m", "name": "mammal", "child_ids": [1, 2]},
            {"id": 1, "name": "dog", "child_ids": []},
            {"id": 2, "name": "cat"},
        ]
    ),
    "json lines": "\n".join(json.dumps({"child": f, "parent": g}) for f, g in PETS),
    "json in a wrapper": json.dumps({"v": 1, "items": [{"name": "animal", "children": [NESTED]}]}),
    "a json mapping": json.dumps({"animal": {"mammal": ["dog", "cat"]}}),
    "json pairs": json.dumps(list(PETS)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_detected(layout, edges, read):
    assert edges(LAYOUTS[layout]) == PETS
    assert len(read(LAYOUTS[layout]).hierarchy) == 4


TABLE = "child,parent\ncaf\xe9,drink\ntea,drink\ndrink,food\n"
SAVED = {
    "semicolons": TABLE.replace(",", ";"),
    "tabs": TABLE.replace(",", "\t"),
    "a byte-order mark": TABLE.encode("utf-8-sig"),
    "utf-16": TABLE.replace(",", "\t").encode("utf-16"),
    "utf-16 with no mark": TABLE.encode("utf-16-be"),
    "windows-1252": TABLE.encode("cp1252"),
    "decomposed accents": TABLE.replace("\xe9", "e\u0301"),
    "crlf": TABLE.replace("\n", "\r\n"),
    "cr": TABLE.replace("\n", "\r"),
    "quotes": '"' + TABLE.replace(",", '","').replace("\n", '"\n"')[:-1],
    "padding": TABLE.replace(",", " ,  ").replace("\n", "\xa0\n"),
    "capitals": TABLE.replace("child,parent", "CHILD,Parent"),
    "empty rows": "\n" + TABLE.replace("\n", "\n,\n\n"),
    "empty columns": TABLE.replace("\n", ",,\n"),
    "a title": "My menu\n\n" + TABLE,
    "a title with a comma": "My menu, 2024\n" + TABLE,
    "a title and no header": TABLE.replace("child,parent", "My menu"),
    "excel's sep line": "sep=;\n" + TABLE.replace(",", ";"),
    "a markdown fence": f"```csv\n{TABLE}```\n",
    "two files joined": TABLE + TABLE,
    **{packer.__name__: packer.compress(TABLE.encode()) for packer in (gzip, bz2, lzma)},
}


@pytest.mark.parametrize("way", SAVED)
def test_the_same_table_saved_differently_is_the_same_hierarchy(way, edges, read):
    assert edges(SAVED[way]) == {("caf\xe9", "drink"), ("tea", "drink"), ("drink", "food")}
    assert len(read(SAVED[way]).hierarchy) == 4


@pytest.mark.parametrize(
    ("contents", "options"),
    [
        ("mammal dog\nmammal cat\nanimal mammal", {"parent_first": True}),
        ("source,target\nmammal,dog\nmammal,cat\nanimal,mammal", {"parent_first": True}),
        ("dog:mammal\ncat:mammal\nmammal:animal", {"delimiter": ":"}),
        (
            "this,that\ndog,mammal\ncat,mammal\nmammal,animal",
            {"header": True, "parent_first": False},
        ),
        ("dog,mammal,0.5\ncat,mammal,1\nmammal,animal,2", {"columns": [1, 2]}),
        ("a,x,c,b\ndog,1,animal,mammal\ncat,2,,mammal\n", {"columns": "A, b,c"}),
        ("k,up,t\na,,animal\nm,a,mammal\nd,m,dog\nc,m,cat", {"columns": "k,up,t", "layout": "ids"}),
        ("animal/mammal/dog\nanimal/mammal/cat", {"layout": "paths", "delimiter": "/"}),
        (LAYOUTS["tabs"].encode("cp500"), {"encoding": "cp500"}),
    ],
)
def test_options_override_detection(contents, options, edges):
    assert edges(contents, **options) == PETS


REAL = {
    "poincare_hypernyms.tsv": (7, 5, 4),
    "poincare_hypernyms_large.tsv": (128, 76, 57),
    "texeval-science.taxo": (452, 465, 1),
    "texeval-food.taxo": (1556, 1587, 1),
    "acm-ccs-edges.csv": (1846, 1857, 75),
    "imagenet-wordnet.parent-child.txt": (74_401, 75_850, 12),
    "allen-mouse-brain-structures.csv": (1327, 1326, 1),
    "iab-content-taxonomy-3.1.tsv": (704, 667, 37),
    "google-taxonomy.en-US.txt": (5795, 5774, 21),
    "google-taxonomy-with-ids.en-US.txt": (5582, 5561, 21),
    "so.obo": (2404, 2509, 4),
    "goslim_generic.obo": (141, 35, 106),
    "audioset-ontology.json": (632, 670, 7),
    "openimages-bbox_hierarchy.json": (612, 668, 1),
    "cub-birds-outline.txt": (383, 382, 1),
    "iso3166-un-regions.csv": (271, 264, 7),
    "poincare_utf8.tsv": (4, 2, 2),
    "poincare_cp852.tsv": (4, 2, 2),
}
NEEDS = {
    "iso3166-un-regions.csv": {"columns": "name,sub-region,region"},
    "poincare_cp852.tsv": {"encoding": "cp852"},
}


def real_file(name):
    path = Path(os.environ.get("DOE_NP_DATA", "")) / "hierarchies" / name
    if not path.is_file():
        pytest.skip("this public file is not under DOE_NP_DATA")
    return path


@pytest.mark.parametrize("name", REAL)
def test_a_real_file_has_its_known_counts(name):
    hierarchy = read_file(real_file(name), **NEEDS.get(name, {})).hierarchy
    assert (len(hierarchy), len(hierarchy.edges), sum(hierarchy.depths == 0)) == REAL[name]


@pytest.mark.filterwarnings("ignore::doe_np.InputWarning")
def test_the_defaults_fit_a_real_graph_with_several_parents():
    sounds = doe.read_hierarchy(real_file("audioset-ontology.json"))
    assert doe.train(sounds, progress=False).report().f1 >= 0.98
