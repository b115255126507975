"""Text with a hierarchy."""

import itertools

import numpy as np
import pytest

import doe_np as doe
from doe_np.learning.gradcheck import central_differences
from doe_np.model.text_settings import ORDER_DEFAULTS, TEXT_DEFAULTS
from doe_np.text.generated import CONCEPTS, lineage
from doe_np.text.kernel import Rules, empty_table
from doe_np.text.matching import related_words
from doe_np.text.ordering import WordOrder, fitted_threshold

# The planted hierarchy upside down, so that nothing but the order loss can teach it.
UPSIDE_DOWN = [("animal", "bird"), ("bird", "owl"), ("vehicle", "boat"), ("boat", "canoe")]
TRUE = [*UPSIDE_DOWN, ("animal", "owl"), ("vehicle", "canoe")]
SETTINGS = TEXT_DEFAULTS.but(dim=3, order_rate=2, order_gamma=0.5, order_margin=50)
LOOSE = Rules(True, False, 2.0, 3.0, 1e-4, 1e4, 1e4)


def train(path, edges=UPSIDE_DOWN, **options):
    hierarchy = doe.Hierarchy.from_edges(edges)
    defaults = {"hierarchy": hierarchy, "threads": 1, "epochs": 3, "progress": False}
    return doe.text.train(path, **defaults | options)


@pytest.fixture(scope="module")
def joint(toy_text):
    return train(toy_text)


@pytest.fixture
def table(rng):
    table = empty_table(5, 3, np.float64)
    table["mu"], table["var"] = rng.normal(size=(10, 3)), rng.uniform(0.5, 2, (10, 3))
    return table


def test_a_step_is_against_the_gradient_of_the_saved_gaussians_loss(table):
    order = WordOrder(np.array([[3, 1], [0, 1], [0, 4]]), 20, SETTINGS, LOOSE)
    pairs, source = next(order.task.batches(np.random.default_rng(1)))
    f, g = order.words[pairs].T

    def loss(weights):
        mu, log_var = (weights[0, :5] + weights[0, 5:]) / 2, weights[1, :5]
        kl = doe.kl(mu[f], log_var[f], mu[g], log_var[g])
        return np.maximum(kl[:3] - 0.5, 0).sum() + np.maximum(50.5 - kl[3:], 0).sum()

    before, weights = table.copy(), np.stack([table["mu"], np.log(table["var"])])
    d_mu, d_log_var = central_differences(loss, weights)
    assert order.learn(table, 2**-10, np.random.default_rng(1)) == pytest.approx(loss(weights))
    rates = 2 * 2**-10 / np.tile([2, 2, 1, 1, 1], 2)[:, None]  # words 0 and 1 are in two pairs
    np.testing.assert_allclose(before["mu"] - table["mu"], rates * d_mu, atol=1e-9)
    np.testing.assert_allclose(1 - table["var"] / before["var"], 3 * rates * d_log_var, atol=1e-9)
    assert len(source) >= 3 and (table[[2, 7]] == before[[2, 7]]).all()  # word 2 is in no pair


def test_a_longer_text_has_smaller_batches_and_so_no_more_passes_over_the_pairs():
    pairs = np.column_stack([np.arange(1, 6001), np.zeros(6000, int)])
    sizes = [WordOrder(pairs, chunks, SETTINGS, LOOSE).task.batch_size for chunks in (20, 60, 999)]
    assert sizes == [600, 200, 100]


def test_the_order_holds_in_the_saved_model_against_what_the_text_says(joint, word_model, tmp_path):
    joint.save(tmp_path / "joint.npz")
    model, named = doe.load(tmp_path / "joint.npz"), sorted(set(itertools.chain(*TRUE)))
    assert all(doe.text.entails(word_model, f, g)[:2] == (g, f) for f, g in TRUE)
    assert [doe.text.entails(model, f, g)[:2] for f, g in TRUE] == TRUE
    assert {pair for pair in itertools.permutations(named, 2) if model.is_a(*pair)} == set(TRUE)
    assert model.settings == joint.settings and model.settings.order_rate is not None
    for leaf in ("dog", "taxi"):  # the text still teaches what the hierarchy leaves out
        nearest = {found.word for found in doe.text.neighbours(model, leaf, 4)}
        assert nearest <= {w for name in lineage(leaf) for w in CONCEPTS[name][1].split()}


def test_the_threshold_is_of_use_where_none_could_sort_all_pairs(rng):
    # On a line, each of 1,000 words lies near its own parent, and as near to a tenth of the others.
    mu = np.tile(rng.uniform(0, 40, (1000, 1)), (2, 1)) + rng.normal(0, 1, (2000, 1))
    mu[0] = 99  # all but this one, so a threshold that accepts every true pair accepts anything
    log_var = np.repeat([[-8.0], [0.0]], 1000, axis=0)
    f, g, strangers = np.arange(1000), np.arange(1000, 2000), rng.integers(1000, 2000, 1000)
    threshold = fitted_threshold(mu, log_var, np.column_stack([f, g]), SETTINGS.but(dim=1), rng)
    true, false = (doe.kl(mu[f], log_var[f], mu[h], log_var[h]) for h in (g, strangers))
    assert np.mean(true <= threshold) > 0.9 and np.mean(false <= threshold) < 0.25


def test_one_thread_is_repeatable_and_the_pairs_are_counted(joint, toy_text, capsys):
    again = train(toy_text, progress=True, **ORDER_DEFAULTS)
    np.testing.assert_array_equal(again.means, joint.means)
    assert "gives 6 true pairs among 6 words" in capsys.readouterr().err


def test_a_violent_step_keeps_to_the_bounds_and_to_a_sphere(toy_text):
    model = train(toy_text, variances="spherical", order_rate=1e4, epochs=1, threads=2)
    assert not np.ptp(model.log_variances, axis=1).any()
    variances = np.exp(model.log_variances)
    assert variances.min() == pytest.approx(0.02) and variances.max() <= 5.001
    assert np.linalg.norm(model.means, axis=1).max() <= 8  # centring may double the bound of 4


def test_words_are_related_through_their_commoner_senses_and_past_missing_concepts():
    senses = ["hunting_dog:1", "dog:1", "canine:1", "animal:1 beast:1", "dog:2", "dog:3", "dog:4"]
    senses += ["person:1", "sausage:1"]
    edges = [(0, 1), (1, 2), (2, 3), (5, 7), (6, 8)]
    hierarchy = doe.Hierarchy(list("abcdefghi"), edges, {"senses": senses})
    words = ["sausage", "beast", "dog", "animal", "the", "hunting dog", "person"]
    assert {(words[f], words[g]) for f, g in related_words(words, hierarchy)} == {
        *itertools.product(["hunting dog", "dog"], ["animal", "beast"]),
        *itertools.permutations(["animal", "beast"]),
        ("hunting dog", "dog"),
        ("dog", "person"),  # its third sense counts, and its fourth does not
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hierarchy": UPSIDE_DOWN}, "expected a Hierarchy, and got list"),
        ({"edges": [("owl", "raptor"), ("duck", "fowl")]}, "no two words.*has 2 of its 4"),
        ({"hierarchy": None, "order_gamma": 2}, "order_gamma has no effect without a hierarchy"),
        ({"order_rate": 0}, "order_rate must be above 0"),
    ],
)
def test_bad_input_is_explained(options, message, toy_text):
    with pytest.raises(doe.InputError, match=message):
        train(toy_text, **options)
