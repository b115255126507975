import string
from pathlib import Path

import numpy as np
import pytest

import doe_np as doe
from doe_np.placing import shortlists

FORMAT_1 = Path(__file__).parent / "format-1" / "menu.npz"


def best(placer, *names, **options):
    return [next(iter(placement)) for placement in placer.place(names, **options)]


def last_letters(texts):
    """An encoder that knows a kind by how its name ends."""
    return np.eye(26)[[ord(text.partition(":")[0][-1]) % 26 for text in texts]]


def test_a_new_name_goes_with_its_kind_and_nonsense_goes_nowhere(placer):
    tea, cake, *nonsense = placer.place(["Apple Tea", "walnut cake", "xqzv", "???"], top=3)
    assert list(tea.values()) == sorted(tea.values(), reverse=True) and len(tea) == 3
    assert min(tea["tea"], cake["cake"]) > 0.7
    assert max(max(each.values()) for each in nonsense) < 0.3
    everywhere = placer.place("walnut cake", top=1000)[0]
    assert len(everywhere) == len(placer.hierarchy) and sum(everywhere.values()) <= 1
    assert placer.place([]) == []


def test_nonsense_is_not_sure_to_go_in_a_catch_all(rng):
    names = ["".join(rng.choice(list("abcdefghijklm"), 8)) for _ in range(60)]
    tree = doe.Hierarchy.from_edges([*((name, "Other") for name in names), ("pear", "Fruit")])
    for found in doe.train_placer(tree, progress=False).place(["xqzv", "电饭煲"]):
        assert max(found.values()) <= 0.2


def test_a_run_of_letters_that_is_shared_by_chance_does_not_make_nonsense_sure(rng):
    def random_names(count):
        return ["".join(rng.choice(list(string.ascii_lowercase), 8)) for _ in range(count)]

    edges = [*((name, "Other") for name in random_names(200)), ("pear", "Fruit")]
    placer = doe.train_placer(doe.Hierarchy.from_edges(edges), progress=False)
    surest = np.array([max(found.values()) for found in placer.place(random_names(300))])
    assert np.mean(surest > 0.2) < 0.06  # a few do share most of a name, and so are like it


def test_nonsense_is_not_sure_to_go_where_an_encoder_happens_to_put_it():
    kinds = {"fish": "cod hake eel sole", "tree": "oak elm ash fir", "code": "mp3 usb lcd dvd"}
    kind_of = {word: at for at, words in enumerate(kinds.values()) for word in words.split()}
    kind_of |= {"fish": 0, "tree": 1, "code": 2, "salmon": 0, "gps": 2}

    def encode(texts):
        """Like a pretrained encoder, it puts all that it cannot read in one region, near codes."""
        unknown = [0, 0, 1, 1]
        return [np.eye(4)[kind_of[text]] if text in kind_of else unknown for text in texts]

    edges = [(word, kind) for kind, words in kinds.items() for word in words.split()]
    placer = doe.train_placer(doe.Hierarchy.from_edges(edges), encoder=encode, progress=False)
    salmon, gps, *nonsense = placer.place(["salmon", "gps", "slrblhf", "8f3a 0x", "?!"])
    assert min(salmon["fish"], gps["code"]) > 0.7
    assert max(max(found.values()) for found in nonsense) <= 0.2


def test_an_encoder_may_be_a_table_that_has_only_real_names(menu):
    names = [*menu.names, "mocha"]
    table = dict(zip(names, last_letters(names), strict=True))
    placer = doe.train_placer(menu, encoder=lambda texts: [table[t] for t in texts], progress=False)
    assert best(placer, "mocha") == ["tea"]


def test_names_that_differ_only_in_a_sign_or_in_case_are_told_apart():
    languages = ["C", "C++", "C#"]
    edges = [(f"{name} {topic}", name) for name in languages for topic in ("books", "jobs", "news")]
    edges += [("Polish", "languages"), ("polish", "cleaners")]
    placer = doe.train_placer(doe.Hierarchy.from_edges(edges), progress=False)
    assert best(placer, *(f"{name} courses" for name in languages)) == languages
    for name, parent in edges[-2:]:
        with pytest.warns(doe.InputWarning, match=f"under '{parent}'"):
            placer.place(name)


def test_a_definition_is_not_lent_to_another_name_that_differs_in_case(placer):
    defined, bare = placer.place(["China", "china"], {"China": "a sort of tea"})
    assert bare == placer.place("china")[0] != defined


def test_a_definition_decides_where_the_name_does_not(placer, menu):
    definitions = {"sencha": "a sort of tea from Japan", "stollen": "a sort of cake, for winter"}
    assert best(placer, "sencha", "plum juice", "stollen", definitions=definitions) == [
        *("tea", "juice", "cake")
    ]
    for of_no_leaf in (None, {"tea": "a hot drink"}):
        with pytest.warns(doe.InputWarning, match="no definitions to learn from"):
            doe.train_placer(menu, of_no_leaf, progress=False).place(["sencha"], definitions)


def test_it_reports_on_hidden_leaves_before_it_answers(menu, menu_definitions, capsys):
    defined = doe.Hierarchy(menu.names, menu.edges, definitions=menu_definitions)
    by_name, with_definition = report = doe.train_placer(defined).report()
    assert capsys.readouterr().err.endswith(f"{report}\n") and "So few leaves" in str(report)
    assert (by_name.hidden, by_name.top1, with_definition.top1) == (28, 1, 1)
    assert by_name.baseline < 0.9  # "lemon tea" is spelt more like "lemon cake" than "mango tea"


def test_names_that_say_nothing_get_the_marks_of_chance(rng):
    names = ["".join(rng.choice(list("abcdefghijklmnopqrstuvwxyz"), 8)) for _ in range(210)]
    tree = doe.Hierarchy(names, [(child, child % 10) for child in range(10, 210)])
    marks = doe.train_placer(tree, progress=False).report().by_name
    assert marks.top1 < 0.2 and marks.sure == 0


@pytest.mark.parametrize(
    "kinds, flavours, gap",
    [("茶 汁", "绿 红 花 果 苹", ""), ("чай сок", "зелёный белый мятный вишнёвый лесной", " ")],
)
def test_letters_works_in_any_script(kinds, flavours, gap):
    *known, new = flavours.split()
    edges = [(flavour + gap + kind, kind) for kind in kinds.split() for flavour in known]
    placer = doe.train_placer(doe.Hierarchy.from_edges(edges), progress=False)
    assert best(placer, *(new + gap + kind for kind in kinds.split())) == kinds.split()


def test_a_name_that_it_has_is_warned_of_and_never_put_under_itself(placer):
    with pytest.warns(doe.InputWarning, match="already has 'TEA', under 'drinks'"):
        new, old = placer.place(["plum tea", "TEA"], top=100)
    assert next(iter(new)) == "tea" and not any("tea" in parent for parent in old)


def test_the_audit_finds_a_moved_leaf_and_a_false_second_parent(menu, placer):
    edges = [(menu.names[f], menu.names[g]) for f, g in menu.edges if menu.names[f] != "mango tea"]
    edges += [("mango tea", "cake"), ("peach juice", "biscuit")]
    doubts = doe.train_placer(doe.Hierarchy.from_edges(edges), progress=False).audit(top=100)
    assert doubts[0][:3] == ("mango tea", "cake", "tea")
    assert [doubt.score for doubt in doubts] == sorted((d.score for d in doubts), reverse=True)
    assert ("peach juice", "biscuit") in [doubt[:2] for doubt in doubts]
    assert not any(" " in doubt.concept for doubt in placer.audit(top=100))


def test_working_in_parts_changes_nothing(placer, monkeypatch):
    names = ["plum tea", "plum cake", "fig juice", "fig"]
    whole, doubts = placer.place(names), placer.audit()
    monkeypatch.setattr(shortlists, "NAMES_AT_ONCE", 3)
    assert placer.place(names) == [pytest.approx(each) for each in whole]
    assert [doubt[:3] for doubt in placer.audit()] == [doubt[:3] for doubt in doubts]


def test_one_edge_is_enough():
    placer = doe.train_placer(doe.Hierarchy.from_edges([("dog", "pet")]), progress=False)
    assert set(placer.place(["cat"])[0]) == {"dog", "pet"} and placer.audit() == []


def test_a_function_or_a_model_of_text_is_an_encoder(menu, word_model, tmp_path):
    placer = doe.train_placer(menu, encoder=last_letters, progress=False)
    assert best(placer, "mocha", "yoghurt") == ["tea", "biscuit"]
    placer.save(path := tmp_path / "placer.npz")
    assert doe.load_placer(path, encoder=last_letters).place("mocha") == placer.place("mocha")
    with pytest.raises(doe.InputError, match="does not hold its encoder, which was a function"):
        doe.load_placer(path)
    for other in ("letters", lambda texts: last_letters(texts)[:, ::-1], word_model):
        with pytest.raises(doe.InputError, match="another encoder"):
            doe.load_placer(path, encoder=other)
    things = doe.Hierarchy.from_edges([("duck", "bird"), ("taxi", "car"), ("jeep", "car")])
    assert best(doe.train_placer(things, encoder=word_model, progress=False), "owl") == ["bird"]


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"hierarchy": [("a", "b")]}, "expected a Hierarchy"),
        ({"hierarchy": doe.Hierarchy(["a"], [])}, "nothing to learn"),
        ({"hierarchy": doe.Hierarchy.from_edges([("n02", "n01"), (3, "n01")])}, "bare ids"),
        ({"definitions": ["a drink"]}, "should map names to texts"),
        ({"definitions": {"tea": 3}}, "should be a string"),
        ({"encoder": "sentence"}, "choose letters or sentences"),
        ({"encoder": lambda texts: np.ones((2, 3))}, "shape"),
        ({"encoder": lambda texts: np.full((len(texts), 3), np.nan)}, "not finite, for 'tea'"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_training_is_refused(menu, options, cause):
    with pytest.raises(doe.InputError, match=cause):
        doe.train_placer(**{"hierarchy": menu} | options)


@pytest.mark.parametrize(
    "names, cause",
    [
        (["a", " \u200b"], "name 2 is empty"),
        ([3], "string"),
        (["a" * 1001], "limit"),
        (3, "list"),
        ({"a": "b"}, "list"),
    ],
)
def test_bad_names_are_refused(placer, names, cause):
    with pytest.raises(doe.InputError, match=cause):
        placer.place(names)


def test_a_saved_placer_gives_the_same_answers_and_holds_no_pickle(placer, pet_model, tmp_path):
    placer.save(path := tmp_path / "placer.npz")
    opened, asked = doe.load_placer(path), (["plum tea", "sencha"], {"sencha": "a tea"})
    assert opened.place(*asked) == placer.place(*asked) and opened.audit() == placer.audit()
    assert str(opened.report()) == str(placer.report())
    with pytest.raises(doe.InputError, match="it is a placer"):
        doe.load(path)
    with np.load(path, allow_pickle=False) as file:
        members = dict(file)
    for change, cause in [
        ({"doe_np_placer": 2}, "upgrade doe-np"),
        ({"judges": np.frombuffer(b"[]", np.uint8)}, "damaged"),
        ({"edges": np.array([[0, 999]])}, "damaged"),
        ({"encoder": np.frombuffer(b'"sentences"', np.uint8)}, "has no 'name_vectors'"),
    ]:
        np.savez(path, **members | change)
        with pytest.raises(doe.InputError, match=cause):
            doe.load_placer(path)
    pet_model.save(path)
    with pytest.raises(doe.InputError, match="it is a model"):
        doe.load_placer(path)


def test_a_placer_of_format_1_answers_as_when_it_was_saved():
    """Its weights suit the views as they were, so a change to those needs a new format."""
    placer = doe.load_placer(FORMAT_1, encoder=last_letters)
    found = placer.place(["plum cakes", "sencha"], {"sencha": "a green tea"}, top=2)
    then = [{"menu": 0.5203, "drinks": 0.3512}, {"tea": 0.9906, "peach tea": 0.0006}]
    assert found == [pytest.approx(each, abs=1e-3) for each in then]
