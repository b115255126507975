"""The end of lab 2: train a toy tree with the functions that a student wrote.

This is loop.py's loop, one pair at a time, because that is how the exercises take them.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from doe_np.densities.formulas import BLOCKS, kl
from doe_np.exercises.answers import Answers
from doe_np.exercises.catalogue import Exercise
from doe_np.exercises.checks import adam, loss, negatives
from doe_np.exercises.given import kl_gradients
from doe_np.experiments.claims import wrong_pairs
from doe_np.graph.false_pairs import NO_CONCEPT, FalsePairs, mixed
from doe_np.graph.hierarchy import Hierarchy
from doe_np.model.decisions import Threshold
from doe_np.model.hierarchy_settings import DEFAULTS
from doe_np.model.model import Model
from doe_np.model.settings import family_of
from doe_np.plots.ellipses import draw_ellipses
from doe_np.plots.pages import add_caption, add_title

Pieces = dict[str, Callable[..., Any]]
FAMILIES = {
    "organism": "animal plant",
    "animal": "mammal bird",
    "plant": "tree flower",
    "mammal": "dog cat",
    "bird": "owl duck",
    "tree": "oak pine",
    "flower": "rose daisy",
}
TOY_TREE = Hierarchy.from_edges(
    (child, parent) for parent, children in FAMILIES.items() for child in children.split()
)
SETTINGS = DEFAULTS.but(
    dim=2,
    unit_means=False,
    variances="spherical",
    beta=0.05,
    gamma=2,
    margin=10,
    epochs=400,
    learning_rate=0.08,
)
# The functions that each exercise supplies.
SUPPLIES = {
    2: ["kl"],
    4: [f"by_{block}" for block in BLOCKS],
    6: ["order_loss", "table_gradient"],
    7: ["adam_step"],
    8: ["s2", "s4"],
}


def pieces_from(folder: Path, passed: Iterable[Exercise]) -> Pieces:
    """The student's functions from these exercises, and the package's for the rest."""
    kinds = FalsePairs(TOY_TREE.closure, len(TOY_TREE))

    def s4(children: object, rng: np.random.Generator) -> tuple[str, str] | None:
        ((v, u),) = kinds.s4(TOY_TREE.closure[:1], rng)
        return None if v == NO_CONCEPT else (TOY_TREE.names[v], TOY_TREE.names[u])

    pieces: Pieces = {
        "kl": kl,
        "order_loss": loss.order_loss,
        "table_gradient": loss.table_gradient,
    }
    pieces |= {"adam_step": adam.adam_step, "s2": lambda *pair: pair[::-1], "s4": s4}
    for at, name in enumerate(SUPPLIES[4]):
        pieces[name] = partial(lambda at, *blocks: kl_gradients(*blocks)[at], at)
    for exercise in passed:
        answers = Answers(folder.resolve() / exercise.file)
        pieces |= {name: partial(answers.run, name) for name in SUPPLIES[exercise.number]}
    return pieces


def train_toy(pieces: Pieces, seed: int) -> Iterator[Model]:
    """Yield the model after each step. A step takes every true pair."""
    rng, names, true = np.random.default_rng(seed), TOY_TREE.names, TOY_TREE.closure
    kinds, children = FalsePairs(true, len(names)), negatives.children_of(TOY_TREE)
    sampler, family = mixed(kinds, {"s1": 2}), family_of(SETTINGS)
    weights = family.initial_weights(len(names), SETTINGS.beta, rng).astype(float)
    state, losses = SimpleNamespace(t=0, m=[0 * weights], v=[0 * weights]), []
    gamma, margin = SETTINGS.gamma, SETTINGS.margin
    for rate in np.linspace(SETTINGS.learning_rate, 0, SETTINGS.epochs, endpoint=False):
        named = [pieces["s2"](names[f], names[g]) for f, g in true]
        named += [pieces["s4"](children, rng) for _ in true]
        made = [[TOY_TREE.concept(name) for name in pair] for pair in named if pair is not None]
        false = np.concatenate([made, sampler(true, rng)[0]])
        pairs = np.concatenate([true, false[~kinds.is_true(false)]])

        mu, log_var = family.densities(weights)
        blocks = [(mu[f], log_var[f], mu[g], log_var[g]) for f, g in pairs]
        values = np.array([pieces["kl"](*pair) for pair in blocks])
        value, *gradients = pieces["order_loss"](*np.split(values, [len(true)]), gamma, margin)
        upstream = np.concatenate(gradients, dtype=float)

        slots = np.zeros((len(pairs), 4, SETTINGS.dim))
        for p in np.flatnonzero(upstream):
            slots[p] = [pieces[name](*blocks[p]) for name in SUPPLIES[4]]
        table = pieces["table_gradient"](pairs, slots.reshape(len(pairs), 2, -1), upstream, len(mu))
        d_mu, d_log_var = np.hsplit(np.array(table, float), 2)
        pieces["adam_step"](
            [weights], [family.gradient(weights, (d_mu.copy(), d_log_var.copy()))], state, rate
        )

        losses.append(value / len(true))
        decision = Threshold(gamma + margin / 2)
        yield Model(TOY_TREE, SETTINGS, family.densities(weights), decision, np.array(losses))


def verdict(model: Model) -> str:
    pairs, wrong = len(model.names) * (len(model.names) - 1), wrong_pairs(model)
    return (
        f"Saying yes up to a KL of {model.threshold:g} gets {pairs - wrong} of all {pairs} pairs "
        "right."
    )


def picture(model: Model, passed: Iterable[Exercise]) -> Figure:
    figure = Figure(figsize=(7.5, 8), layout="constrained")
    caption = draw_ellipses(ax := figure.subplots(), model, model.names)
    ax.set_box_aspect(1)  # the root is a circle, and fills the panel
    numbers = ", ".join(str(exercise.number) for exercise in passed)
    add_title(
        ax,
        f"Trained on your answers to {numbers}" if numbers else "Trained on the package's pieces",
    )
    add_caption(figure, f"{verdict(model)} {caption}")
    return figure
