import itertools

import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse

import doe_np as doe
from doe_np.densities.gaussians import log_density
from doe_np.experiments.claims import random_tree, wrong_pairs
from doe_np.plots import (
    draw_depths,
    draw_ellipses,
    draw_graph,
    draw_losses,
    draw_matrix,
    draw_volumes,
    figure4,
    save_figure,
)
from doe_np.plots.fonts import lettered
from doe_np.plots.pages import add_title, model_figure
from doe_np.plots.style import legible


@pytest.fixture
def ax():
    return Figure().subplots()


def assert_legible(figure, ax, count):
    FigureCanvasAgg(figure).draw()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert len(boxes) == count
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
    assert all(ax.bbox.contains(*box.p0) and ax.bbox.contains(*box.p1) for box in boxes)


def test_a_tree_of_forty_nests_exactly_and_its_labels_do_not_collide():
    model = doe.train(random_tree(40, 6, seed=1), preset="nested", progress=False)
    assert wrong_pairs(model) == 0
    figure = model_figure(model)
    assert_legible(figure, figure.axes[0], 40)


def test_labels_of_ellipses_that_coincide_do_not_collide(pet_model):
    same = np.zeros_like(pet_model.means)
    figure = figure4(doe.from_arrays(pet_model.names, same, same, pet_model.hierarchy))
    assert_legible(figure, figure.axes[1], 5)


def test_a_nested_models_ellipses_are_its_level_sets(nested_model, ax):
    assert "All 6 true pairs nest, and no false pair does" in draw_ellipses(ax, nested_model)
    ellipses = [patch for patch in ax.patches if isinstance(patch, Ellipse)]
    assert len({tuple(ellipse.center) for ellipse in ellipses}) == 5
    for ellipse in ellipses:
        row = np.argmin(np.linalg.norm(nested_model.means - ellipse.center, axis=1))
        edge = ellipse.get_patch_transform().transform([0.6, 0.8])
        level = log_density(edge, nested_model.means[row], nested_model.log_variances[row])
        assert level == pytest.approx(nested_model.log_eta, abs=1e-3)


def test_a_graph_that_cannot_nest_says_so(ax):
    # One concept under each choice of three parents in seven needs more regions than ellipses make.
    edges = [
        ("".join(trio), parent) for trio in itertools.combinations("abcdefg", 3) for parent in trio
    ]
    model = doe.train(doe.Hierarchy.from_edges(edges), preset="nested", epochs=300, progress=False)
    assert "NOT EXACT" in draw_ellipses(ax, model)
    assert any(patch.get_linestyle() == "--" for patch in ax.patches)


def test_captions_state_the_contour_and_what_a_projection_hides(pets, pet_model, ax):
    assert "three standard deviations" in draw_ellipses(ax, pet_model)
    widest = max(patch.width for patch in ax.patches)
    assert widest == pytest.approx(6 * np.exp(pet_model.log_variances[:, 0].max() / 2))
    assert "2 of 50 dimensions" in draw_ellipses(ax, doe.train(pets, epochs=2, progress=False))


def test_bars_end_at_the_log_volumes(pet_model, ax):
    draw_volumes(ax, pet_model, ["dog", "animal"])
    ends = [bar.get_x() + bar.get_width() for bar in ax.patches]
    assert ends == pytest.approx(pet_model.log_volume(["animal", "dog"]))
    assert [label.get_text() for label in ax.get_yticklabels()] == ["animal", "dog"]


def test_the_graph_says_when_a_line_skips_a_concept(pet_model, ax):
    assert "dashed" in draw_graph(ax, pet_model, ["dog", "animal"])
    assert "dashed" not in draw_graph(ax, pet_model, ["dog", "mammal"])


def test_awkward_names_are_drawn_as_they_are(tmp_path):
    edges = [
        ("$5 to $10 ^_^", "bank.n.01"),
        ("bank.n.02", "x" * 200),
        ("a" * 99 + "1" + "a" * 99, "b"),
    ]
    edges.append(("a" * 99 + "2" + "a" * 99, "b"))
    figure = figure4(doe.train(doe.Hierarchy.from_edges(edges), epochs=2, progress=False))
    save_figure(figure, tmp_path / "names.svg")
    texts = [text.get_text() for text in figure.axes[0].texts]
    assert {"bank.n.01", "bank.n.02"} <= set(texts) and len(set(texts)) == 7
    assert max(map(len, texts)) < 40


def test_a_second_parent_gets_an_arrow_and_no_line_runs_behind_a_box(ax):
    edges = [("dog", "mammal"), ("dog", "pet"), ("mammal", "animal"), ("pet", "animal")]
    model = doe.train(doe.Hierarchy.from_edges(edges), epochs=1, progress=False)
    assert "An arrow" in draw_graph(ax, model)
    corners = np.array([text.get_position() for text in ax.texts if text.get_text()])
    assert (len(ax.lines), len(ax.texts) - len(corners)) == (3, 1)
    for (_, bottom), (stem, _), (_, top) in (line.get_xydata() for line in ax.lines):
        assert np.all(corners[(top < corners[:, 1]) & (corners[:, 1] < bottom), 0] > stem)


def test_the_caption_owns_up_to_empty_level_sets(pet_model, ax):
    assert "5 never rise so high" in draw_ellipses(ax, pet_model, log_eta=100)


def test_names_in_the_place_of_a_model_are_named(pet_model):
    with pytest.raises(doe.InputError, match=r"names=\["):
        figure4(pet_model, ["dog", "cat"])


def test_the_matrix_shows_each_divergence_and_boxes_the_wrong_answers(pet_model, ax):
    assert "Every answer here is right" in draw_matrix(ax, pet_model, ["dog", "mammal"])
    shown = float(ax.texts[2].get_text())  # the row dog, and the column mammal
    assert shown == pytest.approx(pet_model.divergence("dog", "mammal"), rel=0.05)
    credulous = pet_model.with_threshold(1e30)
    assert "14 answers" in draw_matrix(ax, credulous) and len(ax.patches) == 14


def test_depths_and_losses_are_the_models(pet_model, ax):
    draw_depths(ax, pet_model)
    assert ax.lines[0].get_ydata()[0] == pet_model.log_volume("animal")
    draw_losses(ax, pet_model)
    np.testing.assert_array_equal(ax.lines[1].get_ydata(), pet_model.losses)


def test_a_large_hierarchy_is_shown_by_a_few_joined_branches(wordnet):
    mammals = wordnet.subtree("mammal.n.01")
    part = mammals.among(legible(mammals, 12))
    assert len(part) == 12 and len(part.subtree("mammal.n.01")) == 12


def test_a_letter_that_no_font_has_gets_one_warning(tmp_path):
    model = doe.train(doe.Hierarchy.from_edges([("\U000efffd", "b")]), epochs=1, progress=False)
    with pytest.warns(doe.InputWarning, match="no installed font") as caught:
        save_figure(figure4(model), tmp_path / "boxes.png")
    assert len(caught) == 1


def test_labels_wholly_in_another_script_get_a_font_and_an_uninstalled_one_is_passed_over(
    monkeypatch,
):
    gone = font_manager.FontEntry("gone.ttf", "A font that was removed", weight=400)
    monkeypatch.setattr(
        font_manager.fontManager, "ttflist", [gone, *font_manager.fontManager.ttflist]
    )
    figure = Figure()
    label = figure.text(0, 0, "\N{MATHEMATICAL FRAKTUR SMALL A}")  # matplotlib's STIX fonts have it
    with lettered(figure):
        font = font_manager.findfont(
            font_manager.FontProperties(family=[label.get_fontfamily()[-1]])
        )
    assert font_manager.get_font(font).get_char_index(ord(label.get_text()))


def test_a_very_long_title_stays_inside_the_picture():
    figure = Figure(figsize=(6, 4), layout="constrained")
    add_title(ax := figure.subplots(), "A title that goes on and on " * 8)
    figure.draw_without_rendering()
    assert ax.get_tightbbox().x1 <= figure.bbox.x1 and ax.get_title("left").count("\n") > 2
