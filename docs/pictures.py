"""Redraw every picture in the docs, or only those that are named.

All take about five minutes. The last, `phrases`, trains on Wikipedia, and may download it.
"""

import sys
import tempfile
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

import doe_np as doe
from doe_np.densities.gaussians import half_axes, log_density
from doe_np.densities.kl import kl_terms
from doe_np.exercises import catalogue, finale
from doe_np.experiments import drawings, slides, train_and_test
from doe_np.experiments.claims import LIVING_THINGS
from doe_np.experiments.sweep import Sweep
from doe_np.graph.false_pairs import FalsePairs
from doe_np.graph.walks import truth_table
from doe_np.learning.adam import Adam
from doe_np.learning.losses import order_loss
from doe_np.learning.sparse_adam import RHO, SETTLED, SparseAdam
from doe_np.plots import save_figure
from doe_np.plots.pages import model_figure
from doe_np.plots.playground import Playground
from doe_np.plots.sketches import add_density, add_ellipse
from doe_np.plots.style import FAINT, INK, PALETTE, quieten, tint
from doe_np.text.generated import CONCEPTS, lineage

DOCS = Path(__file__).parent
BLUE, RED, GREEN = PALETTE[:3]
X = np.linspace(-6, 8, 700)


def page(*titles, **layout):
    """A figure with a panel for each title, in type that can be projected."""
    figure = Figure(figsize=(9, 4), layout="constrained")
    axes = figure.subplots(1, len(titles), squeeze=False, **layout)[0]
    for ax, title in zip(axes, titles, strict=True):
        ax.set_title(title, loc="left", size=13, weight="bold", color=INK)
        quieten(ax)
        ax.tick_params(labelsize=12)
    return figure, *axes


def densities():
    figure, line, plane = page("In one dimension", "In two: where each is above 0.01")
    for name, colour, (x, y), (var_x, var_y), on_line, on_plane in [
        ("animal", BLUE, (0, 0), (4, 2), (-5.5, 0.2), (-2.9, 0)),
        ("dog", RED, (1.2, 0.3), (0.5, 0.25), (-1, 0.45), (0.1, 0.55)),
        ("pug", GREEN, (1.7, 0), (0.05, 0.02), (2.2, 1.4), (1.2, -0.12)),
    ]:
        add_density(line, X, x, var_x, colour)
        add_ellipse(plane, (x, y), half_axes(np.log([var_x, var_y]), np.log(0.01)), colour)
        line.text(*on_line, name, color=colour)
        plane.text(*on_plane, name, color=colour)
    line.set(xlim=(-6, 6), xlabel="x", ylabel="density")
    plane.set_aspect("equal", "datalim")
    return figure


def containment():
    figure, *axes = page("eta = 0.05: f is inside g", "eta = 0.15: f sticks out", sharey=True)
    for ax, eta in zip(axes, (0.05, 0.15), strict=True):
        for name, colour, mu, var, lane in [("f", BLUE, 0, 1, -0.03), ("g", RED, 1, 4, -0.07)]:
            ends = mu + half_axes(np.log([var]), np.log(eta)) * [-1, 1]
            add_density(ax, X, mu, var, colour)
            ax.plot(ends, [lane, lane], color=colour, lw=6, solid_capstyle="butt")
            ax.vlines(ends, lane, eta, color=colour, ls=":")
            ax.text(mu + 1.1, 0.36 / var**0.4, f"{name} = N({mu}, {var})", color=colour)
        ax.axhline(eta, color=INK, ls="--", lw=1)
        ax.text(5.4, eta + 0.01, "eta")
        ax.set(xlim=(-4, 6.5), xlabel="x", yticks=[0, 0.2, 0.4])
    axes[0].set_ylabel("density")
    return figure


def divergences():
    log_f, log_g = (
        log_density(X[:, None], np.array([m]), np.log([v])) for m, v in [(0, 1), (1, 4)]
    )
    there, back = doe.kl(0, 0, 1, np.log(4)), doe.kl(1, np.log(4), 0, 0)
    figure, *axes = page(f"KL(f || g) = {there:.4f}", f"KL(g || f) = {back:.4f}", sharey=True)
    for ax, (first, second), label, spot in zip(
        axes,
        [(log_f, log_g), (log_g, log_f)],
        ["f log(f / g)", "g log(g / f)"],
        [(-5.8, 0.2), (4.6, 0.36)],
        strict=True,
    ):
        ax.fill_between(X, np.exp(first) * (first - second), color=GREEN, alpha=0.35, lw=0)
        add_density(ax, X, 0, 1, BLUE)
        add_density(ax, X, 1, 4, RED)
        ax.text(0.6, 0.37, "f", color=BLUE)
        ax.text(2.3, 0.18, "g", color=RED)
        ax.text(*spot, label, color=GREEN, weight="bold")
        ax.set(xlabel="x", xlim=(-6, 9))
    return figure


def gradients():
    figure, ax = page("KL(f || g) as g widens, for f = N(0, 1) and mu_g = 1")
    log_var = np.linspace(-0.9, 2.6, 200)[:, None]
    terms = kl_terms(0 * log_var, 0 * log_var, 1 + 0 * log_var, log_var)
    falling, total = terms["trace"] + terms["mahalanobis"], sum(terms.values())
    for name, values, colour in [
        ("KL", total, INK),
        ("log_det", terms["log_det"], BLUE),
        ("trace + mahalanobis", falling, RED),
    ]:
        ax.plot(log_var, values, color=colour, lw=3 if name == "KL" else 1.5)
        ax.text(2.65, values[-1], name, color=colour, va="center")
    for var, note in [(2, "var_g = 2\ngradient 0"), (4, "var_g = 4\ngradient 0.25")]:
        at, value, run = np.log(var), doe.kl(0, 0, 1, np.log(var)), np.array([-0.28, 0, 0.28])
        ax.plot(at + run, value + run * (1 - 2 / var) / 2, "o-", color=GREEN, lw=2, markevery=[1])
        ax.annotate(
            note,
            (at, value),
            (at, 1.2),
            color=GREEN,
            ha="center",
            arrowprops={"arrowstyle": "-", "color": FAINT},
        )
    ax.set(xlabel="log_var_g", ylabel="nats", xlim=(-0.9, 3.7), ylim=(-0.5, 2))
    return figure


def checking():
    figure, ax = page("Measuring the gradient of exp at 1, which is e")
    for name, colour, real, behind, spot in [
        ("one-sided", RED, np.float64, 0, (1.5e-5, 2e-7)),
        ("central", BLUE, np.float64, 1, (1e-3, 1e-8)),
        ("central, in float32", GREEN, np.float32, 1, (2e-11, 2e-2)),
    ]:
        h = np.logspace(-11, -1, 81, dtype=real)
        gradient = (np.exp(1 + h) - np.exp(1 - behind * h)) / ((1 + behind) * h)
        ax.loglog(h, np.abs(gradient / np.e - 1), color=colour, lw=2)
        ax.text(*spot, name, color=colour, ha="center" if colour == RED else "left")
    ax.set(xlabel="the step, h", ylabel="relative error", ylim=(1e-13, 10))
    return figure


def loss():
    figure, ax = page("What one pair costs, with gamma = 2 and margin = 10")
    values = np.linspace(0, 15, 151)
    for name, colour, false, spot in [
        ("a true pair", BLUE, 0, (12.6, 9.3)),
        ("a false pair", RED, 1, (12.3, 0.6)),
    ]:
        costs = [
            order_loss(values[[p]], np.zeros(false, np.int64), 2.0, 10.0)[0] for p in range(151)
        ]
        ax.plot(values, costs, color=colour, lw=3)
        ax.text(*spot, name, color=colour)
    ax.axvspan(0, 2, color=FAINT, alpha=0.25, lw=0)
    ax.text(1, 5, "no\ngradient\nfor either", ha="center")
    ax.set_xticks([0, 2, 12], ["0", "gamma", "gamma + margin"])
    ax.set(xlabel="the pair's divergence, D", ylabel="loss", xlim=(0, 15))
    return figure


def adam():
    figure, ax = page("A weight whose gradient is 1 at steps 1 and 31, and otherwise 0")
    concept, one, rates = np.zeros(1, np.int64), np.ones((1, 1)), np.full(60, 0.1)
    textbook, lazy, ours = Adam(0 * one, rates), Adam(0 * one, rates), SparseAdam(0 * one, rates)
    paths = [(0.0, 0.0, 0.0)]
    for t in range(60):
        in_batch = int(t % 30 == 0)
        for optimizer in (textbook, ours, *[lazy] * in_batch):
            optimizer.t = t
            optimizer.step(concept[:in_batch], one[:in_batch])
        paths.append([optimizer.read(concept).item() for optimizer in (textbook, lazy, ours)])
    textbook, lazy, ours = np.transpose(paths)
    ax.plot(textbook, color=BLUE, lw=2)
    ax.plot(lazy, color=RED, lw=2)
    ax.plot([30, 60], ours[[30, 60]], "o", color=GREEN, ms=11)
    ax.text(6, -0.68, "textbook Adam", color=BLUE)
    ax.text(35, -0.11, "if left alone between batches", color=RED)
    ax.text(31.5, ours[30] + 0.03, "sparse, worked out when it is read", color=GREEN)
    ax.set(xlabel="step", ylabel="weight")
    return figure


def threads():
    figure, ax = page("No two threads write to one place")
    pairs, concepts = (
        [("dog", "animal"), ("cat", "animal"), ("pug", "dog")],
        ["dog", "animal", "cat", "pug"],
    )
    colours, arrow = dict(zip(concepts, PALETTE, strict=False)), {"arrowstyle": "->", "lw": 1.6}

    def box(x, y, text, colour):
        look = {"boxstyle": "round,pad=0.35", "fc": "white", "ec": colour, "lw": 2}
        return ax.text(x, y, text, ha="center", va="center", bbox=look)

    totals = {
        name: box(2, 0.25 + 1.5 * at, f"{name}'s gradient", colours[name])
        for at, name in enumerate(concepts)
    }
    for p, pair in enumerate(pairs):
        source = box(0, 2 * p + 0.5, f"({pair[0]}, {pair[1]})", INK)
        for side, name in enumerate(pair):
            slot = box(1, 2 * p + side, f"slot [{p}, {side}]", colours[name])
            for start, end, colour in [(source, slot, INK), (slot, totals[name], colours[name])]:
                ends = {"shrinkA": 6, "shrinkB": 7, "color": colour}
                ax.annotate("", (0, 0.5), (1, 0.5), end, start, arrow | ends)
    ax.text(0.5, 6, "1. Each pair writes its own slots", ha="center")
    ax.text(1.7, 6, "2. Each concept's are added up", ha="center")
    ax.set(xlim=(-0.3, 2.35), ylim=(6.3, -0.6))
    ax.set_axis_off()
    return figure


def speed():
    figure, fetched, left = page("Reading one step's weights", "When a concept is at rest")
    nouns, rng = doe.load_wordnet(), np.random.default_rng(0)
    true_pairs = rng.choice(nouns.closure, 500, replace=False)
    false_pairs = FalsePairs(nouns.closure, len(nouns)).s1(true_pairs, rng)
    concepts = len(np.unique([true_pairs, false_pairs]))
    megabytes = {
        "every concept,\nwith m and v": len(nouns) * 1200 / 1e6,
        "a batch's concepts,\nwith m and v": concepts * 1200 / 1e6,
        "a batch's concepts,\nif all are at rest": concepts * 400 / 1e6,
    }
    fetched.plot(megabytes.values(), range(3), "o", color=BLUE, ms=10)
    for place, size in enumerate(megabytes.values()):
        fetched.text(size, place - 0.17, f"{size:.2g}", ha="center")
    fetched.set(xscale="log", xlim=(0.2, 300), xlabel="megabytes", ylim=(2.5, -0.6))
    fetched.set_yticks(range(3), megabytes)
    idle = np.arange(130)
    left.semilogy(idle, RHO**idle, color=BLUE, lw=2)
    left.axvline(SETTLED, color=RED, ls="--")
    left.text(SETTLED - 3, 0.2, "SETTLED", color=RED, ha="right")
    left.set(xlabel="steps without a gradient", ylabel="share of its coast to come")
    return figure


def judging():
    mammals = doe.load_wordnet("mammal.n.01")
    model = train_and_test(mammals, preset="paper-kl", protocol="honest", epochs=200).model
    values = np.array([model.divergence(name, model.names) for name in model.names])
    is_true, differ = truth_table(mammals.closure, len(mammals)), ~np.eye(len(mammals), dtype=bool)
    figure, *axes = page("As shares of each kind", "As counts of pairs", sharex=True)
    bins = np.geomspace(10, 1e5, 50)
    for name, colour, some in [
        ("true", BLUE, values[is_true & differ]),
        ("false", RED, values[~is_true]),
    ]:
        look = {"color": colour, "histtype": "step", "lw": 2.5, "label": name}
        axes[0].hist(some, bins, weights=np.full(len(some), 1 / len(some)), **look)
        axes[1].hist(some, bins, log=True, **look)
    for ax in axes:
        ax.axvline(model.threshold, color=INK, ls="--", label="threshold")
        ax.set(xscale="log", xlabel="KL, in nats")
    axes[0].legend(frameon=False, loc="upper left", fontsize=11, handlelength=1.2)
    return figure


def text():
    with tempfile.TemporaryDirectory() as folder:
        doe.text.write_toy_corpus(toy := Path(folder) / "toy.txt")
        model = doe.text.train(toy, phrases=True, threads=1, progress=False)
    figure, ax = page("General words come out broader")
    names = sorted(CONCEPTS, key=lambda name: lineage(name)[::-1])
    for depth, (label, colour, mark) in enumerate(
        [("top", BLUE, "s"), ("middle", RED, "D"), ("leaf", GREEN, "o")], 1
    ):
        some = [name for name in names if len(lineage(name)) == depth]
        variances = np.exp(model.log_volume(some) / model.means.shape[1])
        ax.plot(list(map(names.index, some)), variances, mark, color=colour, ms=9, label=label)
    ax.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
    ax.set_ylabel("variance (geometric mean)")
    ax.legend(frameon=False, ncols=3, loc="lower right", bbox_to_anchor=(1, 0.97), fontsize=11)
    return figure


def architecture():
    layers = [
        ("cli", "the doe-np command"),
        ("exercises", "the course, and its checker"),
        ("experiments", "the paper's tables, and the field's tests"),
        ("plots", "pictures"),
        ("text", "Gaussians from raw text"),
        ("api", "doe.train: presets, checkpoints, growing"),
        ("model", "densities by name, their settings and their file"),
        ("scoring", "all pairs, thresholds, reports"),
        ("data", "WordNet, readers, downloads"),
        ("learning", "losses, Adam, a minibatch, the loop"),
        ("densities   graph", "Gaussians and divergences; true and false pairs"),
        ("machine", "the compiler, and threads"),
        ("support", "errors, checks, progress, files"),
    ]
    figure = Figure(figsize=(9, 6), layout="constrained")
    ax = figure.subplots()
    for place, (folders, owns) in enumerate(layers):
        is_on_path = folders.startswith(("learning", "densities"))
        colour = tint(BLUE if is_on_path else FAINT)
        ax.barh(place, 7.6, 0.86, color=colour, ec=BLUE if is_on_path else FAINT)
        ax.text(0.15, place, folders, va="center", weight="bold", size=13, color=INK)
        ax.text(2.45, place, owns, va="center", size=13, color=INK)
    ax.annotate("", (-0.25, 12.4), (-0.25, -0.4), arrowprops={"arrowstyle": "->", "color": INK})
    ax.text(-0.55, 6, "imports only go down", rotation=90, va="center", ha="center", size=13)
    ax.text(7.75, 9.5, "the\nreading\npath", va="center", color=BLUE, weight="bold", size=13)
    ax.set(xlim=(-0.8, 8.8), ylim=(12.6, -0.6))
    ax.set_axis_off()
    return figure


def playground():
    return Playground(Figure(figsize=(11, 6.4))).figure


def lab2():
    passed = catalogue.chosen(map(str, finale.SUPPLIES))
    *_, model = finale.train_toy(finale.pieces_from(DOCS / "teaching" / "solutions", passed), 0)
    return finale.picture(model, passed)


def nested():
    model = doe.train(doe.load_wordnet().among(LIVING_THINGS.split()), preset="nested")
    model.save(DOCS / "teaching" / "living_things.npz")
    return model_figure(model)


def figure4():
    return drawings.figure4(Sweep()).figure


def synthetic():
    return slides.synthetic(Sweep()).figure


def phrases():
    return slides.phrases(Sweep()).figure


TUTORIAL = [densities, containment, divergences, gradients, checking, loss, adam, threads]
TUTORIAL += [judging, text, speed]
OTHERS = [architecture, playground, lab2, nested, figure4, synthetic, phrases]
PICTURES = {draw.__name__: draw for draw in [*TUTORIAL, *OTHERS]}


def redraw(name, folder):
    with matplotlib.rc_context({"font.size": 13} if PICTURES[name] in TUTORIAL else {}):
        save_figure(PICTURES[name](), folder / f"{name}.png")


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PICTURES):
        sys.exit(f"Unknown picture {min(unknown)}; choose from {', '.join(PICTURES)}")
    for name in sys.argv[1:] or PICTURES:
        redraw(name, DOCS / "images")
        print(f"Saved {name}.png", flush=True)
