"""The evidence against brute force, and each gradient against central differences."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal

import doe_np as doe
from doe_np.learning.gradcheck import central_differences
from doe_np.placing import fitting, letters, scores
from doe_np.placing.calibration import Calibration, calibrate
from doe_np.placing.checking import check_scores
from doe_np.placing.evidence import Evidence, Families
from doe_np.placing.shortlists import joined, shortlists
from doe_np.placing.views import Texts, View, unit

# 4 has two parents, and 1 has children of its own.
GRAPH = doe.Hierarchy(list("abcdefg"), [(1, 0), (2, 0), (3, 1), (4, 1), (4, 2), (5, 2), (6, 2)])


@pytest.fixture
def families(rng):
    vectors = unit(rng.normal(size=(len(GRAPH), 5)) + 1)
    return Families(GRAPH, Texts(list(GRAPH.names), [""] * len(GRAPH)), [View(None, vectors)])


@pytest.mark.parametrize("hidden", [1, 4, 6])
def test_a_hidden_concept_meets_the_gaussians_of_families_that_lack_it(families, hidden):
    (lists,) = shortlists(families, families.own(np.array([hidden])))
    vectors, listed = families.views[0].vectors, np.flatnonzero(lists.is_allowed[0, :-1])
    below = {f for f, g in GRAPH.closure if g == hidden}
    assert set(lists.candidates[0, listed]) == set(range(7)) - below - {hidden}
    for place, parent in zip(listed, lists.candidates[0, listed], strict=True):
        assert lists.is_right[0, place] == (parent in GRAPH.parents.of(hidden))
        for gaussian, head in enumerate([parent, families.above[parent]]):
            members = vectors[[head, *(f for f, g in GRAPH.edges if g == head and f != hidden)]]
            mean = members.sum(axis=0) / np.linalg.norm(members.sum(axis=0))
            due = [
                np.sum((vectors[hidden] - mean) ** 2),
                np.sum((members - mean) ** 2),
                len(members),
            ]
            found = [table[0, place, gaussian] for table in lists.evidence[:3]]
            assert found == pytest.approx(due, abs=1e-5)
        children = [f for f, g in GRAPH.edges if g == parent and f != hidden]
        leaves = [child for child in children if child not in GRAPH.edges[:, 1]]
        facts = [np.log1p(len(children)), np.log1p(len(leaves)), int(not children)]
        facts += [vectors[parent] @ vectors[hidden], 0]
        assert lists.evidence.facts[0, place] == pytest.approx(facts, abs=1e-5)


def test_with_plain_weights_a_score_is_a_gaussians_log_density():
    x, var = np.array([0.3, -0.4, 0.1]), (0.5 + 0.1) / (2 + 1)
    evidence = Evidence(*(np.full((1, 1, 1), value) for value in (x @ x, 0.5, 2, 1)))
    weights = scores.Weights(*np.array([[1], [3], [np.log(0.1)], [-1.5 * np.log(2 * np.pi)]]))
    due = multivariate_normal(np.zeros(3), var).logpdf(x)
    assert scores.scores(evidence, weights).item() == pytest.approx(due)


def test_each_term_has_its_gradient_in_each_block():
    findings = check_scores()
    assert {(block, term) for block, term, _ in findings} == {
        *(("trust", "mahalanobis"), ("dimensions", "log_det"), ("worth", "prior")),
        *(("log_imagined", "mahalanobis"), ("log_imagined", "log_det")),
    }
    assert [each.coefficient for each in findings] == pytest.approx([1] * 5)


def test_the_check_names_a_term_whose_sign_is_wrong():
    def slipped(evidence, weights, upstream):
        return scores.gradient(evidence, weights._replace(trust=-weights.trust), upstream)

    with pytest.raises(AssertionError, match="log_imagined: mahalanobis has coefficient -1"):
        check_scores(slipped)


def test_the_whole_loss_has_its_gradient_and_training_lowers_it(families):
    lists = joined(shortlists(families, families.own(np.array([3, 4, 5, 1]))))
    lists = lists._replace(evidence=Evidence(*(table.astype(float) for table in lists.evidence)))
    start = fitting.starting_weights(families.views)

    def loss(flat):
        return fitting.loss_and_gradient(lists, start.like(flat))[0]

    found = fitting.loss_and_gradient(lists, start)[1].flat()
    assert found == pytest.approx(central_differences(loss, start.flat()), abs=1e-6)
    assert loss(fitting.fit(lists, start, seed=0).flat()) < 0.9 * loss(start.flat())


def test_calibration_learns_how_often_sure_answers_are_right(rng):
    said = rng.uniform(0.01, 0.99, 20_000)
    calibration = calibrate(said, rng.random(len(said)) < 0.7 * said)
    assert calibration.of_the_best(np.array([0.2, 0.9])) == pytest.approx([0.14, 0.63], abs=0.02)


@pytest.mark.parametrize("calibration", [Calibration(), (0.3, 3, 0.999), (2, -3, 0.4)])
def test_calibration_keeps_the_order_and_a_total_of_at_most_one(calibration, rng):
    before = np.sort(rng.dirichlet(np.full(6, 0.4), 300)[:, :5])
    after = Calibration(*calibration).applied(before, likeness=rng.normal(0, 0.1, 300))
    assert (np.diff(after) >= 0).all() and after.min() >= 0 and after.sum(axis=1).max() <= 1


def test_runs_that_the_hierarchy_lacks_dilute_a_cosine_but_not_a_mention():
    spelling = letters.Spelling(letters.name_and_definition, ["tuba", "brass"], ["", ""])
    names, definitions = ["cornet", "cornet"], ["brass", "brass with valves and a mouthpiece"]
    short, long = (spelling.encode(names, definitions) @ spelling.vectors.T).toarray()[:, 1]
    assert 0 < long < short < 1
    assert spelling.mentions(names, definitions) == pytest.approx(np.array([[0, 0], [1, 1]]))


def test_a_name_is_part_of_one_that_has_all_its_words():
    spelling = letters.Spelling(letters.stems, ["Violin Accessories", "Bows"], ["", ""])
    found = spelling.is_part_of(["Violins", "Violin Bows", "Violin Cases", "?"], [""] * 4)
    assert found.tolist() == [[1, 0, 0, 0], [0, 0, 0, 0]]
