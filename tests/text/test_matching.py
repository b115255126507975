"""Names that differ only in a sign, a symbol or their case are not taken for each other."""

import numpy as np
import pytest

import doe_np as doe
from doe_np.graph.vocabulary import vocabulary
from doe_np.text.matching import related_words

EDGES = [("C", "procedural"), ("C++", "compiled"), ("C#", "managed")]
COMPANY = {
    "C": "procedural pointers kernel malloc",
    "C++": "compiled templates classes boost",
    "C#": "managed windows linq unity",
}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    rng, path = np.random.default_rng(0), tmp_path_factory.mktemp("languages") / "text"
    lines = [[name, *words.split()] for name, words in COMPANY.items()] * 300
    path.write_text("\n".join(" ".join(rng.permutation(line)) + "." for line in lines))
    hierarchy = doe.Hierarchy.from_edges(EDGES)
    with pytest.warns(doe.InputWarning, match="only 4,500 words"):
        return doe.text.train(path, hierarchy=hierarchy, threads=1, progress=False)


def pairs_of(words, edges):
    pairs = related_words(words, doe.Hierarchy.from_edges(edges))
    return {(words[f], words[g]) for f, g in pairs}


def test_three_languages_have_three_gaussians_each_under_its_own_parent(model):
    assert {"c", "c++", "c#"} <= set(model.names)
    parents = [parent for _, parent in EDGES]
    assert [model.is_a(name, parents).tolist() for name in COMPANY] == np.eye(3).tolist()


def test_placing_a_word_hides_only_its_own_concept(model):
    edges = [("C", "procedural"), ("C#", "managed"), ("templates", "compiled")]
    found = doe.text.place(model, "C++", doe.Hierarchy.from_edges(edges), top=99)
    assert {"C", "C#"} <= set(found)


@pytest.mark.parametrize("name", ["C++", "C#", "C--", "C*", ".NET", "$5", "A* search", "A- search"])
def test_a_question_is_not_answered_for_the_name_without_its_symbols(name):
    with pytest.raises(doe.InputError, match="unknown word"):
        vocabulary(["c", "net", "5", "a search"]).concept(name)


@pytest.mark.parametrize("name", ["St. Louis", "ST-LOUIS", "st_louis", " st  louis. "])
def test_case_hyphens_and_full_stops_do_not_matter_in_a_question(name):
    assert vocabulary(["louis", "st louis"]).concept(name) == 1


def test_a_name_with_a_symbol_gives_no_pair_to_the_word_without_it():
    edges = [(".NET", "framework"), ("A*", "algorithm"), ("Rails", "framework")]
    assert pairs_of(["net", "a", "rails", "framework", "algorithm"], edges) == {
        ("rails", "framework")
    }


def test_a_word_for_two_spellings_stands_for_the_one_that_is_spelt_as_it_is_or_for_neither():
    edges = [("Turkey", "country"), ("turkey", "bird"), ("US", "country"), ("Us", "film")]
    assert pairs_of(["turkey", "us", "country", "bird", "film"], edges) == {("turkey", "bird")}


def test_a_model_of_text_as_an_encoder_does_not_take_a_name_for_another(model, tmp_path):
    edges = [("C*", "odd"), ("C++", "compiled"), ("C", "procedural")]
    placer = doe.train_placer(doe.Hierarchy.from_edges(edges), encoder=model, progress=False)
    placer.save(tmp_path / "placer.npz")
    with np.load(tmp_path / "placer.npz") as file:
        vectors = dict(zip(placer.hierarchy.names, file["name_vectors"], strict=True))
    assert not vectors["C*"].any()
    for name in ("C", "C++"):
        assert vectors[name] == pytest.approx(model.means[model.names.index(name.lower())])
