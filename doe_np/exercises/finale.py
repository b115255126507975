"""The end of lab 2: train a toy tree with the functions that a student wrote.

It goes one pair at a time, because that is how the exercises take them.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from doe_np.densities.formulas import BLOCKS, kl
from doe_np.exercises.answers import Answers
from doe_np.exercises.catalogue import Exercise
from doe_np.exercises.checks import loss, negatives
from doe_np.exercises.given import kl_gradients
from doe_np.exercises.slips import no_slip
from doe_np.exercises.verdicts import PASSED, Mistake
from doe_np.experiments.claims import wrong_pairs
from doe_np.graph.false_pairs import NO_CONCEPT, FalsePairs, mixed
from doe_np.graph.hierarchy import Hierarchy
from doe_np.learning import adam as textbook
from doe_np.model.decisions import Threshold
from doe_np.model.hierarchy_settings import DEFAULTS
from doe_np.model.model import Model
from doe_np.model.settings import family_of
from doe_np.plots.ellipses import draw_ellipses
from doe_np.plots.pages import add_caption, add_title
from doe_np.support.arrays import Floats, Ints
from doe_np.support.errors import InputError
from doe_np.support.progress import progress_bar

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
KINDS = FalsePairs(TOY_TREE.closure, len(TOY_TREE))
SETTINGS = DEFAULTS.but(
    dim=2,
    unit_means=False,
    variances="spherical",
    beta=0.05,
    gamma=2,
    margin=10,
    epochs=250,
    batch_size=len(TOY_TREE.closure) // 2,
    learning_rate=0.08,
)
STEPS = 2 * SETTINGS.epochs
# The functions that each exercise supplies.
SUPPLIES = {
    2: ["kl"],
    4: [f"by_{block}" for block in BLOCKS],
    6: ["order_loss", "table_gradient"],
    7: ["adam_step"],
    8: ["s2", "s4"],
    13: ["train"],
}


def stand_ins() -> Pieces:
    """The package's own pieces, with the arguments that the exercises give them."""

    def s4(children: object, rng: np.random.Generator) -> tuple[str, str] | None:
        ((v, u),) = KINDS.s4(TOY_TREE.closure[:1], rng)
        return None if v == NO_CONCEPT else (TOY_TREE.names[v], TOY_TREE.names[u])

    def adam_step(weights: list[Floats], gradients: list[Floats], state: Any, rate: float) -> None:
        state.t += 1
        textbook.adam_step(weights[0], state.m[0], state.v[0], gradients[0], rate, state.t)

    def train(weights: Floats, pairs: Ints, epochs: int, size: int, *rest: Any) -> Floats:
        (rng, make_false_pairs, loss_and_gradient, step), losses = rest, np.zeros(epochs)
        for epoch in range(epochs):
            for batch in np.split(rng.permutation(pairs), range(size, len(pairs), size)):
                value, gradient = loss_and_gradient(weights, batch, make_false_pairs(batch))
                step(weights, gradient)
                losses[epoch] += value
        return losses

    pieces: Pieces = {"kl": kl, "s2": lambda *pair: pair[::-1], "s4": s4}
    pieces |= {"adam_step": adam_step, "train": train}
    pieces |= {name: partial(getattr(loss, name), no_slip) for name in SUPPLIES[6]}
    for at, name in enumerate(SUPPLIES[4]):
        pieces[name] = partial(lambda at, *blocks: kl_gradients(*blocks)[at], at)
    return pieces


def train_toy(passed: Mapping[Exercise, Answers], seed: int, label: str | None = None) -> Model:
    """Train with the student's functions from these exercises, and stand-ins for the rest."""
    pieces = stand_ins()
    for exercise, answers in passed.items():
        pieces |= {name: partial(answers.run, name) for name in SUPPLIES[exercise.number]}
    rng, names, family = np.random.default_rng(seed), TOY_TREE.names, family_of(SETTINGS)
    children, sampler = negatives.children_of(TOY_TREE), mixed(KINDS, {"s1": 2})
    weights = family.initial_weights(len(names), SETTINGS.beta, rng).astype(float)
    state = SimpleNamespace(t=0, m=[0 * weights], v=[0 * weights])

    def make_false_pairs(true: Ints) -> Ints:
        named = [pieces["s2"](names[f], names[g]) for f, g in true]
        named += [pieces["s4"](children, rng) for _ in true]
        made = [[TOY_TREE.concept(name) for name in pair] for pair in named if pair is not None]
        false = np.concatenate([made, sampler(np.array(true), rng)[0]])
        return false[~KINDS.is_true(false)]

    def loss_and_gradient(weights: Floats, true: Ints, false: Ints) -> tuple[float, Floats]:
        pairs, (mu, log_var) = np.concatenate([true, false]), family.densities(weights)
        blocks = [(mu[f], log_var[f], mu[g], log_var[g]) for f, g in pairs]
        values = np.split(np.array([pieces["kl"](*pair) for pair in blocks]), [len(true)])
        value, *gradients = pieces["order_loss"](*values, SETTINGS.gamma, SETTINGS.margin)
        upstream, slots = np.concatenate(gradients, dtype=float), np.zeros((len(pairs), 4, 2))
        for p in np.flatnonzero(upstream):
            slots[p] = [pieces[name](*blocks[p]) for name in SUPPLIES[4]]
        table = pieces["table_gradient"](pairs, slots.reshape(len(pairs), 2, -1), upstream, len(mu))
        d_mu, d_log_var = np.hsplit(np.array(table, float), 2)
        return value, family.gradient(weights, (d_mu.copy(), d_log_var.copy()))

    def step(weights: Floats, gradient: Floats) -> None:
        rate = SETTINGS.learning_rate * (1 - state.t / STEPS)
        pieces["adam_step"]([weights], [gradient], state, rate)
        bar.update()

    true, schedule = TOY_TREE.closure.copy(), (SETTINGS.epochs, SETTINGS.batch_size, rng)
    try:
        with progress_bar(label, STEPS, "step") as bar:
            losses = pieces["train"](
                weights, true, *schedule, make_false_pairs, loss_and_gradient, step
            )
    except Mistake as mistake:
        raise InputError(
            f"your code passed its checks, and failed in training:\n{mistake}"
        ) from None
    decision = Threshold(SETTINGS.gamma + SETTINGS.margin / 2)
    return Model(
        TOY_TREE, SETTINGS, family.densities(weights), decision, np.divide(losses, len(true))
    )


def whose(exercise: Exercise, status: str) -> str:
    owner = "yours" if status == PASSED else f"the package's, as yours is {status}"
    return f"Exercise {exercise.number}, {exercise.title}: {owner}"


def outcome(model: Model) -> str:
    first, last = model.losses[[0, -1]]
    return f"The loss for each true pair fell from {first:.3g} to {last:.3g}.\n{_score(model)}"


def _score(model: Model) -> str:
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
    add_caption(figure, f"{_score(model)} {caption}")
    return figure
