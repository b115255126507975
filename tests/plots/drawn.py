"""Read a picture back from its Axes, as a person would, and compare it with a model.

Tests in any folder can import this, since pyproject.toml puts this folder on pytest's path.
"""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse
from matplotlib.text import Annotation

TURN = np.linspace(0, 2 * np.pi, 720)
UNIT_CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)])


def watch_saving(monkeypatch):
    """Return a list that gains each Figure as it is saved."""
    figures, save = [], Figure.savefig

    def savefig(figure, *arguments, **options):
        figures.append(figure)
        save(figure, *arguments, **options)

    monkeypatch.setattr(Figure, "savefig", savefig)
    return figures


def watch_results(monkeypatch, owner, name):
    """Return a list that gains each result of the function `name`, such as a trained model."""
    results, function = [], getattr(owner, name)

    def watched(*arguments, **options):
        results.append(function(*arguments, **options))
        return results[-1]

    monkeypatch.setattr(owner, name, watched)
    return results


def label_of(name):
    """Return a name as a picture shows it, if it is short and no other looks like it."""
    if synset := re.fullmatch(r"(\S+)\.n\.\d\d", name):
        return synset[1].replace("_", " ")
    return name.replace("$", r"\$")


def names_by_label(names):
    return {label_of(name): name for name in names}


def tick_labels(axis):
    """Return the place of each tick, by its label."""
    texts = [label.get_text() for label in axis.get_ticklabels()]
    return dict(zip(texts, axis.get_ticklocs(), strict=True))


def assert_in_view(ax, points):
    on_axes = (ax.transData - ax.transAxes).transform(np.reshape(points, (-1, 2)))
    assert np.all((on_axes > -1e-6) & (on_axes < 1 + 1e-6)), "something is outside the frame"


def pointed_at(ax):
    """Return the point that each label sits on, or that its line leads to."""
    leaders = ax.lines[-len(ax.texts) :]
    if not len(leaders[0].get_xydata()):  # labels are placed when the figure is drawn
        ax.figure.draw_without_rendering()
    points = {}
    for label, leader in zip(ax.texts, leaders, strict=True):
        start, end = leader.get_xydata()
        if leader.get_alpha():
            box = label.get_window_extent().padded(8)
            assert box.contains(*ax.transData.transform(end)), f"no line reaches {label}"
        points[label.get_text()] = start if leader.get_alpha() else label.get_position()
    return points


def radii(ellipse, points):
    """Return 0 for a point at the ellipse's centre, and 1 for a point on its outline."""
    return np.linalg.norm(ellipse.get_patch_transform().inverted().transform(points), axis=-1)


def outline(ellipse):
    return ellipse.get_patch_transform().transform(UNIT_CIRCLE)


def labelled_ellipses(ax):
    """Return, by label, the smallest ellipse whose centre or outline the label points at."""
    outlines = [each for each in ax.patches if type(each) is Ellipse and not each.get_fc()[3]]
    outlines.sort(key=lambda each: each.width * each.height)
    found = {}
    for text, point in pointed_at(ax).items():
        reaches = [(each, radii(each, point)) for each in outlines]
        touched = [each for each, radius in reaches if min(radius, abs(radius - 1)) < 1e-4]
        assert touched, f"the label {text} is at no ellipse"
        found[text] = touched[0]
        assert_in_view(ax, outline(touched[0]))
    assert len(set(found.values())) == len(outlines), "an ellipse has no label"
    return found


def nested_pairs(ax):
    """Return each (inner, outer) pair of labels whose ellipses lie one inside the other."""
    ellipses = labelled_ellipses(ax)
    return {
        (f, g)
        for f, inner in ellipses.items()
        for g, outer in ellipses.items()
        if f != g and radii(outer, outline(inner)).max() < 1 + 1e-4
    }


def label_pairs(hierarchy, pairs):
    return {(label_of(hierarchy.names[f]), label_of(hierarchy.names[g])) for f, g in pairs}


def assert_ellipses(ax, model, names, log_eta=None):
    """Each name labels its own level set, or its ellipse of three standard deviations."""
    plane = [int(text.split()[-1]) - 1 for text in (ax.get_xlabel(), ax.get_ylabel())]
    ellipses, covariances = labelled_ellipses(ax), model.family.covariances(model.densities)
    assert set(ellipses) == set(names_by_label(names)), f"the labels are {list(ellipses)}"
    for name in names:
        concept, ellipse = model.names.index(name), ellipses[label_of(name)]
        covariance = covariances[concept].astype(float)
        log_peak = -0.5 * np.linalg.slogdet(2 * np.pi * covariance)[1]
        squared_radius = 9 if log_eta is None else 2 * (log_peak - log_eta)
        np.testing.assert_allclose(ellipse.center, model.means[concept, plane], err_msg=name)
        offsets = outline(ellipse) - ellipse.center
        precision = np.linalg.inv(covariance[np.ix_(plane, plane)])
        squares = np.sum(offsets @ precision * offsets, axis=1)
        np.testing.assert_allclose(squares, squared_radius, rtol=1e-3, err_msg=name)


def bar_ends(ax):
    """Return where each level bar ends, by the label beside it."""
    ends = {round(bar.get_center()[1]): bar.get_x() + bar.get_width() for bar in ax.patches}
    return {text: ends[place] for text, place in tick_labels(ax.yaxis).items()}


def assert_volumes(ax, model, names):
    due = {label_of(name): model.log_volume(name) for name in names}
    assert bar_ends(ax) == pytest.approx(due, abs=1e-3), f"{bar_ends(ax)} should be {due}"
    for text, place in tick_labels(ax.yaxis).items():
        (number,) = (each for each in ax.texts if round(each.xy[1]) == place)
        np.testing.assert_allclose(float(number.get_text()), due[text], atol=0.51)
        assert_in_view(ax, (due[text], place))


def graph_edges(ax):
    """Return the (child, parent) labels that each line or arrow of draw_graph joins."""
    arrows = [text for text in ax.texts if isinstance(text, Annotation)]
    on_line = {text.get_position()[1]: text.get_text() for text in ax.texts if text not in arrows}
    edges = {(on_line[line.get_ydata()[0]], on_line[line.get_ydata()[-1]]) for line in ax.lines}
    return edges | {(arrow.anncoords.get_text(), arrow.xycoords.get_text()) for arrow in arrows}


def assert_overview(figure, model, names, volume_model=None):
    graph, ellipses, volumes = figure.axes[-3:]
    part = model.hierarchy.among(names)
    assert graph_edges(graph) == label_pairs(part, part.edges), graph_edges(graph)
    assert_ellipses(ellipses, model, names)
    assert_volumes(volumes, model if volume_model is None else volume_model, names)


def assert_matrix(ax, model, names):
    """Each cell has the divergence of its row from its column, and is blue for a yes."""
    rows, columns, named = tick_labels(ax.yaxis), tick_labels(ax.xaxis), names_by_label(names)
    assert set(rows) == set(columns) == set(named), f"the labels are {list(rows)}"
    cells = {text.get_position(): text.get_text() for text in ax.texts}
    for f, y in rows.items():
        for g, x in columns.items():
            if f == g:
                assert cells[x, y] == "-"
                continue
            shown, due = float(cells[x, y].replace(",", "")), model.divergence(named[f], named[g])
            np.testing.assert_allclose(shown, due, rtol=0.05, err_msg=f"{f} from {g}")
            is_yes = model.threshold is not None and model.is_a(named[f], named[g])
            assert ax.images[0].get_array()[y, x] == is_yes, f"the colour of {f} from {g}"


def assert_depths(ax, model, names):
    """Each concept is a dot at its depth and volume, and a line joins each depth's median."""
    concepts = [model.names.index(name) for name in names]
    depths, volumes = model.hierarchy.depths[concepts], model.log_volume(list(names))
    is_parent = np.isin(concepts, model.hierarchy.edges[:, 1])
    for dots in ax.collections:
        some = is_parent == (dots.get_label() == "have children")
        shown = sorted((round(x), y) for x, y in dots.get_offsets())
        np.testing.assert_allclose(shown, sorted(zip(depths[some], volumes[some], strict=True)))
    assert sum(len(dots.get_offsets()) for dots in ax.collections) == len(concepts)
    medians = [(depth, np.median(volumes[depths == depth])) for depth in np.unique(depths)]
    np.testing.assert_allclose(ax.lines[0].get_xydata(), medians)


def assert_losses(ax, model):
    (line,) = ax.lines
    np.testing.assert_array_equal(line.get_xydata(), list(enumerate(model.losses, 1)))


def assert_phrases(ax, ranked, best):
    """Each phrase is at its count and variance, and the `best` are diamonds and are named."""
    due = {each.phrase: (each.occurrences, each.variance) for each in ranked}
    marked = {line.get_marker(): line.get_xydata() for line in ax.lines[:3]}
    np.testing.assert_allclose(marked["D"], list(due.values())[:best])
    np.testing.assert_allclose(marked["."], list(due.values())[best:])
    points = pointed_at(ax)
    assert set(list(due)[:best]) <= set(points) and ax.yaxis_inverted()
    for phrase, point in points.items():
        np.testing.assert_allclose(point, due[phrase], rtol=1e-4, err_msg=phrase)
