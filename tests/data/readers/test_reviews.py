import pytest

from doe_np import Hierarchy, InputError
from doe_np.data.review import review_csv

NAMES = ["=1+1", "'tis", "clog", "void"]
PLACEMENTS = [
    {"Food, Beverages & Tobacco": 0.91234, "-ism": 0.05},
    {"Other [17]": 0.6},
    {"Shoes > Other": 0.3, "NA": 0.2},
    {},
]
SHOP = Hierarchy.from_edges(
    (parent, "NA") for parent in [*PLACEMENTS[0], "Other [17]", "Shoes > Other"]
)
ACCEPTED = {("=1+1", "Food, Beverages & Tobacco"), ("'tis", "Other [17]")}


def test_the_text_of_a_review_file():
    assert review_csv(SHOP, NAMES, PLACEMENTS, accept_above=0.5).splitlines() == [
        "name,parent,probability,accept,path,choice_2,probability_2,path_2",
        '\'=1+1,"Food, Beverages & Tobacco",0.9123,yes,"NA > Food, Beverages & Tobacco",'
        "'-ism,0.0500,NA > -ism",
        "''tis,Other [17],0.6000,yes,NA > Other [17],,,",
        "clog,Shoes > Other,0.3000,no,NA > Shoes > Other,NA,0.2000,NA",
        "void,,,no,,,,",
    ]


def test_only_accepted_rows_with_a_parent_come_back(read, edges):
    text = review_csv(SHOP, NAMES, PLACEMENTS, accept_above=0.5)
    assert edges(text) == edges(text, columns="name,parent") == ACCEPTED
    assert len(read(text).hierarchy) == 4
    assert read(text).notes == [
        "Rows that are not accepted, dropped: 'clog'",
        "Rows with no parent, dropped: 'void'",
    ]
    assert edges(review_csv(SHOP, NAMES, PLACEMENTS)) == ACCEPTED | {("clog", "Shoes > Other")}


@pytest.mark.parametrize(
    "text",
    [
        "name,parent,probability\n'tis,NA,0.5\n",
        "Notes;Name;Parent;Probability;Accept\nNA;'tis;NA;0,5;TRUE\n",
        "name,parent,choice_2\n'tis,NA,dog,a note with no title above it\n",
    ],
)
def test_one_row_is_enough_however_it_was_edited(text, read, edges):
    assert edges(text) == {("'tis", "NA")}
    assert len(read(text).notes) == ("no title" in text)


def test_a_whole_hierarchy_with_probabilities_is_no_review(read):
    text = "name,parent,probability\ntop,NULL,1\ndog,top,0.5\nstray,,1\n"
    assert read(text).hierarchy.names == ("top", "dog", "stray")


@pytest.mark.parametrize(
    "rows, cause",
    [
        ("pug,dog,0.5,no\npuma,cat,0.5,\n", "no row has a parent and 'yes'"),
        ("pug,dog,0.5,yes\npuma,cat,0.5,maybe\n", "line 3 has 'maybe' under 'accept'"),
        ("ale,Food, Beverages,0.5,yes\n", "line 2 has more cells than the header"),
    ],
)
def test_an_unclear_review_is_refused(rows, cause, read):
    with pytest.raises(InputError, match=cause):
        read("name,parent,probability,accept\n" + rows)


def test_a_review_without_its_names_does_not_take_them_from_a_choice(read):
    with pytest.raises(InputError, match="needs the columns 'name' and 'parent'"):
        read("parent,probability,choice_2\ndog,0.5,cat\nfish,0.5,eel\n")


@pytest.mark.parametrize("title", ["approved", "accept (y/n)", "OK?", "Keep"])
@pytest.mark.parametrize(("yes", "no"), [("yes", "no"), ("x", ""), ("WAHR", "FALSCH")])
def test_a_rejected_row_is_not_added_whatever_the_column_is_called(title, yes, no, edges):
    for before in ("probability,", ""):
        rows = [f"pug,dog,{before and '0.5,'}{yes}", f"puma,dog,{before and '0.5,'}{no}"]
        assert edges("\n".join([f"name,parent,{before}{title}", *rows])) == {("pug", "dog")}


@pytest.mark.parametrize(
    "text",
    [
        "name,parent,probability,verdict\npug,dog,0.5,yes\npuma,dog,0.5,no\n",
        "name,parent,probability,accept,Kim\npug,dog,0.5,yes,y\npuma,dog,0.5,yes,n\n",
        "name,parent,probability\npug,dog,0.5,x\npuma,dog,0.5\n",
        "name,parent,reject\npug,dog,\npuma,dog,x\n",
    ],
)
def test_no_row_is_added_while_a_column_of_answers_is_unread(text, read):
    with pytest.raises(InputError, match=r"would not be read.*titled 'accept'"):
        read(text)


def test_every_dropped_row_is_named(read):
    names = [f"name {number}" for number in range(30)]
    text = "name,parent,accept\npug,dog,yes\n" + "".join(f"{name},cat,no\n" for name in names)
    assert all(repr(name) in read(text).notes[0] for name in names)


def test_a_carriage_return_in_a_name_is_quoted(edges):
    assert edges(review_csv(SHOP, ["one\rname"], [{"NA": 1}])) == {("one\nname", "NA")}
