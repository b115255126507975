"""Constructed ellipses nest, judged by the densities at points on their outlines."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import spatial, stats

import doe_np as doe
from doe_np.api import nesting, runs
from doe_np.atlas import cells
from doe_np.atlas.gaussians import room_for
from doe_np.atlas.plan import make_plan
from doe_np.graph.walks import truth_table
from doe_np.plots.pages import model_figure

RING = np.exp(2j * np.pi * np.arange(180) / 180).view(float).reshape(-1, 2)


def built(hierarchy, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nesting, "MOST_CONCEPTS", 0)
        options = {"variances": "full", **options}
        return doe.train(hierarchy, preset="nested", progress=False, **options)


def numbered(edges):
    return doe.Hierarchy([f"c{n}" for n in range(np.max(edges) + 1)], edges)


def outlines_inside(model):
    """[f, g]: whether g's density is above eta all round the place where f's is eta."""
    factors = np.linalg.cholesky(model.covariances)
    peaks = -np.log(2 * np.pi * np.linalg.det(factors))
    spokes = np.sqrt(2 * (peaks - model.log_eta))[:, None, None] * (RING @ factors.mT)
    inside = []
    for mu, whitener, peak in zip(model.means, np.linalg.inv(factors), peaks, strict=True):
        gaps = ((model.means - mu)[:, None] + spokes) @ whitener.T
        inside.append(np.all(peak - np.sum(gaps**2, axis=-1) / 2 >= model.log_eta - 1e-9, axis=1))
    return np.transpose(inside)


def planned(hierarchy):
    """The pairs that come by homes and bridges."""
    homes, _, bridges = make_plan(hierarchy)
    edges = [(child, home) for child, home in enumerate(homes) if home < len(hierarchy)]
    edges += [(child, bridge.right[0]) for bridge in bridges for child in bridge.shared]
    return truth_table(doe.Hierarchy(hierarchy.names, edges).closure, len(hierarchy))


@st.composite
def graphs(draw, most_parents):
    """Each concept's parents are among the few before it, so that some graphs are deep."""
    count, back = draw(st.integers(2, 60)), draw(st.sampled_from([2, 5, 60]))
    parents = [
        st.sets(
            st.integers(max(0, child - back), child - 1),
            min_size=child % 9 > 0,
            max_size=most_parents,
        )
        for child in range(1, count)
    ]
    return numbered(
        [(child, parent) for child, some in enumerate(parents, 1) for parent in draw(some)]
    )


@settings(max_examples=40)
@given(
    graphs(1), st.sampled_from(["full", "diagonal", "spherical"]), st.sampled_from([-300, -12, 4])
)
def test_any_forest_has_every_pair_right(forest, variances, log_eta):
    model = built(forest, variances=variances, log_eta=log_eta)
    assert np.array_equal(outlines_inside(model), truth_table(forest.closure, len(forest)))


@given(graphs(2), st.sampled_from(["full", "diagonal"]))
def test_any_graph_nests_all_that_was_planned_and_no_false_pair(graph, variances):
    model = built(graph, variances=variances)
    inside, truth = outlines_inside(model), truth_table(graph.closure, len(graph))
    assert np.array_equal(inside, planned(graph)) and not np.any(inside & ~truth)
    assert model.report()[:3] == (inside.sum() - len(graph), np.sum(truth & ~inside), 0)


@pytest.mark.parametrize("length", [1, 4, 70])
def test_a_second_parent_is_kept_however_far_up_the_two_branches_meet(length):
    left, right = ([f"{side}{n}" for n in range(length)] for side in "ab")
    edges = [edge for side in (left, right) for edge in itertools.pairwise(["both", *side, "top"])]
    edges += [(f"leaf{n}", left[-1]) for n in range(100)]
    graph = doe.Hierarchy.from_edges(edges)
    assert np.array_equal(outlines_inside(built(graph)), truth_table(graph.closure, len(graph)))


def test_wordnet_as_saved(wordnet, tmp_path, rng):
    doe.train(wordnet, preset="nested", progress=False).save(tmp_path / "nouns.npz")
    model = doe.load(tmp_path / "nouns.npz")
    report = model.report(progress=False)
    assert report.recall > 0.97 and report.wrongly_accepted == 0
    assert "all 6,742,791,110 pairs" in str(report) and "predict nothing" in str(report)
    assert model.is_a("person.n.01", ["organism.n.01", "causal_agent.n.01"]).all()
    some = wordnet.closure[rng.integers(len(wordnet.closure), size=5000)].T
    both = [table[side] for side in some for table in (model.means, model.covariances)]
    inside = doe.encapsulates(*both, model.log_eta, full=True)
    assert np.array_equal(inside, model.is_a(*np.array(model.names)[some]))
    assert inside.mean() == pytest.approx(report.recall, abs=0.01)
    assert "true pairs nest" in " ".join(text.get_text() for text in model_figure(model).texts)


def test_the_report_finds_a_false_pair_that_nests(wordnet):
    model = built(wordnet.subtree("dog.n.01"))
    pug, hound = map(model.names.index, ("pug.n.01", "hound.n.01"))
    model.means[pug], model.densities[1][pug] = model.means[hound], model.densities[1][pug] / 50
    wrong = outlines_inside(model) & ~truth_table(model.hierarchy.closure, len(model.names))
    assert model.report().wrongly_accepted == wrong.sum() >= 2


def test_a_long_chain_and_a_wide_family_are_exact():
    for edges in ([(n + 1, n) for n in range(500)], [(n + 1, 0) for n in range(5000)]):
        assert doe.train(numbered(edges), preset="nested", progress=False).report().f1 == 1


def test_what_is_too_deep_for_the_arithmetic_is_refused_with_the_limit(monkeypatch):
    monkeypatch.setattr("doe_np.atlas.layout.FAIRNESS", 0)  # a leaf then takes half at each level

    def comb(depth):
        return numbered([(n, (n - 1) // 2 * 2) for n in range(1, 2 * depth + 1)])

    model = built(comb(32))
    assert np.sqrt(model.covariances[-1, 0, 0] / model.covariances[0, 0, 0]) < 1e-6
    assert np.array_equal(outlines_inside(model), truth_table(comb(32).closure, 65))
    with pytest.raises(doe.InputError, match=r"too deep to draw: .* of 150, .* less than 1e-10"):
        built(comb(150))


def test_tilted_ellipses_fill_their_parents_better_than_circles(wordnet):
    mammals = wordnet.subtree("mammal.n.01")
    tilted, round_ = (built(mammals, variances=name) for name in ("full", "diagonal"))
    gains = tilted.log_volume(mammals.names) - round_.log_volume(mammals.names)
    assert np.median(gains) > 1 and tilted.covariances[:, 0, 1].any()


def test_siblings_that_share_a_word_are_neighbours(rng):
    names = [f"{n} {kind}" for kind in ("oak", "elm", "ash", "yew", "fir") for n in range(12)]
    model = built(
        doe.Hierarchy.from_edges((name, "tree") for name in rng.permutation(names).tolist())
    )
    kinds = np.array([name[-3:] for name in model.names if name != "tree"])
    means = np.delete(model.means, model.names.index("tree"), axis=0)
    nearest = spatial.KDTree(means).query(means, 2)[1][:, 1]
    assert np.mean(kinds == kinds[nearest]) > 0.75  # a fifth, by chance


def test_it_warns_that_nearness_is_not_learnt(wordnet):
    model = built(wordnet.subtree("dog.n.01"))
    for ask in (lambda: model.nearest("pug"), model.missing_edges):
        with pytest.warns(doe.InputWarning, match="constructed, so nearness"):
            ask()


def test_a_seed_gives_one_layout(wordnet):
    dogs = wordnet.subtree("dog.n.01")
    one, again, other = (doe.train(dogs, preset="nested", seed=seed).means for seed in (1, 1, 2))
    assert np.array_equal(one, again) and not np.array_equal(one, other)


@pytest.mark.parametrize("setting", [{"dim": 3}, {"epochs": 5}, {"variances": "low-rank"}], ids=str)
def test_a_setting_that_construction_would_ignore_is_refused(wordnet, setting):
    with pytest.raises(doe.InputError, match=f"trains nothing; leave out {min(setting)}="):
        doe.train(wordnet.subtree("dog.n.01"), preset="nested", **setting)


def test_a_small_tree_that_training_leaves_wrong_is_constructed_and_says_so(
    pets, nested_model, monkeypatch, tmp_path
):
    stuck = tuple(table[::-1] for table in nested_model.densities)
    assert "constructed" not in f"{nested_model} {nested_model.report()}"
    monkeypatch.setattr(runs, "_densities", lambda *arguments: stuck)
    doe.train(pets, preset="nested", progress=False).save(tmp_path / "model")
    model = doe.load(tmp_path / "model")
    assert "constructed" in repr(model) and "constructed" in str(model.report())
    assert not len(model.losses)
    mu, log_var = model.means, model.log_variances
    inside = doe.encapsulates(mu[:, None], log_var[:, None], mu, log_var, -12)
    assert np.array_equal(inside, truth_table(pets.closure, len(pets)))


def test_a_graph_that_cannot_be_drawn_says_so_and_says_what_will_answer(rng):
    edges = [(child, parent) for child in range(1, 300) for parent in rng.integers(child, size=2)]
    report = doe.train(doe.Hierarchy.from_edges(edges), preset="nested", progress=False).report()
    assert report.recall < 0.9 and "cannot be drawn" in str(report)
    assert "no preset will answer rightly" in str(report)


def test_a_cells_moments_and_its_cut_agree_with_points_drawn_in_it(rng):
    corners, points = rng.normal(size=(9, 2)), rng.uniform(-3, 3, (300_000, 2))
    hull = spatial.ConvexHull(corners)
    points = points[spatial.Delaunay(corners).find_simplex(points) >= 0]
    expected = [hull.volume, *points.mean(axis=0), *np.cov(points.T)[np.triu_indices(2)]]
    assert cells.moments(corners[hull.vertices]) == pytest.approx(expected, abs=0.02)
    areas = [
        spatial.ConvexHull(piece).volume for piece in cells.cut_in_two(corners[hull.vertices], 0.3)
    ]
    assert np.divide(areas, hull.volume) == pytest.approx([0.3, 0.7], abs=1e-3)


@pytest.mark.parametrize("radius", [1e-9, 1, 50])
def test_the_density_on_the_outline_is_eta(radius):
    room = room_for(np.array(np.pi * radius**2), -12)
    along = stats.norm(0, radius / np.sqrt(room)).logpdf([radius, 0])
    assert along.sum() == pytest.approx(-12) and room > 2
