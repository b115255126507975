"""Each question, against brute force on the Gaussians."""

import dataclasses

import numpy as np
import pytest

import doe_np as doe
from doe_np.graph.pair_set import PairSet
from doe_np.graph.walks import truth_table
from doe_np.scoring import scorer, suggestions, survey


@pytest.fixture(scope="module")
def carnivores(wordnet):
    return doe.train(wordnet.subtree("carnivore.n.01"), epochs=300, progress=False)


@pytest.fixture(scope="module")
def rough(wordnet):
    """A model that is often wrong."""
    return doe.train(wordnet.subtree("feline.n.01"), dim=3, epochs=25, progress=False)


def all_pairs(model):
    return np.array([model.divergence(name, model.names) for name in model.names])


def test_the_answers_of_a_good_model(carnivores):
    model = carnivores
    assert set(model.ancestors("lion.n.01")) == {"big_cat.n.01", "feline.n.01", "carnivore.n.01"}
    assert set(model.descendants("lion.n.01")) == {"lioness.n.01", "lionet.n.01", "lion_cub.n.01"}
    assert model.common_ancestors("lion.n.01", "tabby.n.01") == ["feline.n.01"]
    assert model.common_ancestors(["pug", "dog.n.01"]) == ["dog.n.01"]
    assert model.entailment("pug", "dog") > 0.5 > model.entailment("dog", "pug") > 0
    assert model.breadth("carnivore") == 1 > model.breadth("dog") > model.breadth("pug")


@pytest.mark.parametrize(
    "settings", [{}, {"divergence": "renyi", "alpha": 0.8}, {"preset": "nested"}], ids=str
)
def test_rankings_agree_with_asking_about_each_pair(pets, settings):
    model = doe.train(pets, epochs=40, progress=False, **settings)
    table, names = all_pairs(model), np.array(model.names)
    for concept, name in enumerate(names):
        for ask, values in [
            (model.ancestors, table[concept]),
            (model.descendants, table[:, concept]),
            (model.nearest, table[concept] + table[:, concept]),
        ]:
            order = [other for other in np.argsort(values) if other != concept]
            assert list(ask(name, top=99)) == names[order].tolist()
            assert list(ask(name, top=2).values()) == pytest.approx(values[order[:2]], rel=1e-4)
        assert set(model.ancestors(name)) == set(names[model.is_a(name, names)]) - {name}


def test_no_answer_looks_at_the_graph(rough):
    blind = dataclasses.replace(rough, hierarchy=doe.Hierarchy(rough.names, []))
    for ask in ("ancestors", "descendants", "nearest", "breadth", "common_ancestors"):
        assert getattr(blind, ask)("lion.n.01") == getattr(rough, ask)("lion.n.01")
    assert blind.explain("lion.n.01", "cat.n.01") == rough.explain("lion.n.01", "cat.n.01")


def test_an_explanation_adds_up(carnivores):
    told = carnivores.explain("dog.n.01", "pug.n.01")
    assert not told.is_a and sum(told.terms.values()) == pytest.approx(told.divergence)
    assert str(told).startswith("no: dog.n.01 is not") and "mahalanobis" in str(told)


def test_a_plain_word_is_answered_over_its_senses(carnivores, tmp_path):
    carnivores.save(tmp_path / "model")
    model = doe.load(tmp_path / "model")
    assert model.senses("Cat") == ["cat.n.01", "big_cat.n.01"]
    assert model.senses("domestic dog") == ["dog.n.01"]
    assert model.is_a(["lion", "tabby", "pug"], "cat").tolist() == [True, True, False]
    assert model.explain("lion", "cat")[:2] == ("lion.n.01", "big_cat.n.01")
    assert {"lion.n.01", "tabby.n.01"} < set(model.descendants("cat"))
    with pytest.raises(doe.InputError, match=r"unknown concept 'liom'; did you mean lion\?"):
        model.ancestors("liom")


def test_synsets_in_ones_own_file_answer_to_their_first_word():
    model = doe.train(
        doe.Hierarchy.from_edges([("gib.n.02", "cat.n.01")]), epochs=200, progress=False
    )
    assert model.is_a("gib", "cat") and not model.is_a("cat", "gib")


def test_the_report_counts_what_is_a_gets_wrong_whatever_the_block_size(rough, monkeypatch):
    table, is_true = all_pairs(rough), truth_table(rough.hierarchy.closure, len(rough.names))
    yes, differ = table <= rough.threshold, ~np.eye(len(table), dtype=bool)
    expected = tuple(
        np.sum(kind & differ) for kind in (yes & is_true, ~yes & is_true, yes & ~is_true)
    )
    assert min(expected) > 0
    for block in (10**6, 1, 200):
        monkeypatch.setattr(survey, "PAIRS_IN_A_BLOCK", block)
        monkeypatch.setattr(survey, "FEWEST_GENERALS", 1)
        assert (report := rough.report())[:3] == expected
        found = survey.survey(rough.scorer, rough.hierarchy.closure, np.arange(len(table)), 7)
        nearest = found.nearest_false.lowest(99)
        np.testing.assert_allclose(nearest.values, np.sort(table[~is_true])[:7])
    f, g = np.unravel_index(np.argmin(np.where(is_true, np.inf, table)), table.shape)
    assert f"{rough.names[f]} -> {rough.names[g]}" in str(report)
    assert "Try a --dim above 3" in str(report) and "not prediction" in str(report)


def test_a_large_model_is_reported_on_by_a_sample(rough, monkeypatch):
    samples, sample = [], scorer.Scorer.sample
    monkeypatch.setattr(scorer, "MOST_BY_PRODUCT", 0)
    monkeypatch.setattr(scorer, "FEWEST_SAMPLED", 20)
    monkeypatch.setattr(
        scorer.Scorer, "sample", lambda *a: samples.append(sample(*a)) or samples[0]
    )
    report, (some,), count = rough.report(), samples, len(rough.names)
    assert len(some) in (20, 21)
    assert f"the {len(some) * (count - 1):,} pairs of {len(some)} sampled concepts" in str(report)
    yes = (all_pairs(rough) <= rough.threshold)[some]
    is_true, differ = (
        truth_table(rough.hierarchy.closure, count)[some],
        ~np.eye(count, dtype=bool)[some],
    )
    kinds = (yes & is_true, ~yes & is_true, yes & ~is_true)
    assert report[:3] == tuple(np.sum(kind & differ) for kind in kinds)


@pytest.mark.parametrize("progress", [True, False])
def test_a_long_report_shows_progress_if_it_is_asked_to(rough, progress, monkeypatch, capsys):
    monkeypatch.setattr(survey, "QUIET_SECONDS", 0)
    rough.report(progress=progress)
    assert ("checking: 100%" in capsys.readouterr().err) == progress


def test_a_tree_gets_no_suggestions(rough):
    assert np.diff(rough.hierarchy.parents.starts).max() == 1 and rough.missing_edges() == []


def test_a_concept_with_thousands_of_parents_is_no_witness():
    edges = [("hub", f"p{i}") for i in range(3000)] + [(f"c{i}", f"p{i}") for i in range(3000)]
    hierarchy = doe.Hierarchy.from_edges(edges)
    below = PairSet(hierarchy.closure[:, ::-1], len(hierarchy))
    assert not list(suggestions._patterns(hierarchy, below))


def test_the_nearest_to_a_broad_concept_are_not_merely_as_broad(carnivores):
    means, names = carnivores.means, np.array(carnivores.names)
    cosines = means @ means[carnivores.hierarchy.concept("feline.n.01")]
    assert set(carnivores.nearest("feline.n.01")) == set(names[np.argsort(-cosines)[1:11]])


def test_a_suggested_edge_is_new_and_makes_no_cycle(rough):
    edges = [(rough.names[f], rough.names[g]) for f, g in rough.hierarchy.edges]
    edges += [("lion.n.01", "wildcat.n.03"), ("tabby.n.01", "big_cat.n.01")]
    rough = doe.train(doe.Hierarchy.from_edges(edges), dim=3, epochs=25, progress=False)
    is_true, concept = (
        truth_table(rough.hierarchy.closure, len(rough.names)),
        rough.hierarchy.concept,
    )
    found = rough.missing_edges(10)
    assert len(found) > 3 and all(lead.reason for lead in found)
    assert not any(
        is_true[concept(f), concept(g)] or is_true[concept(g), concept(f)] for f, g, *_ in found
    )
    assert {f for f, *_ in rough.missing_edges(3, among="tiger.n.02")} == {"tiger.n.02"}


def test_an_edge_that_its_neighbours_all_have_is_suggested():
    edges = [
        (f"{kind}{i}", parent)
        for i in range(8)
        for kind, parents in [("dog", ["dog", "pet"]), ("elm", ["tree"])]
        for parent in parents
    ]
    edges += [("dog", "life"), ("tree", "life"), ("pug", "dog"), ("fish", "pet"), ("cat", "pet")]
    model = doe.train(doe.Hierarchy.from_edges(edges), epochs=5, progress=False)
    (first,) = model.missing_edges(1)
    assert first[:2] == ("pug", "pet") and first.reason == "so are 8 of the 9 under dog"


@pytest.mark.parametrize(
    "edges",
    [
        [("a", "b")],
        [(i + 1, i) for i in range(30)],
        [(i + 1, 0) for i in range(200)],
        [(i, j) for i in range(12) for j in range(i)],
    ],
    ids=["one edge", "a chain", "a star", "twelve with every edge"],
)
def test_the_defaults_fit_shapes_with_few_false_pairs(edges):
    assert doe.train(doe.Hierarchy.from_edges(edges), progress=False).report().f1 == 1
