"""The named choices of settings, and those that suit a hierarchy when none is named."""

import math
from collections.abc import Mapping
from typing import Any

from doe_np.densities.gaussians import LOG_2PI
from doe_np.learning.nested import MOST_CONCEPTS
from doe_np.model.hierarchy_settings import DEFAULTS, HARD_MIX, is_own
from doe_np.model.settings import Settings
from doe_np.support.checks import one_of, truth_value, whole_number
from doe_np.support.errors import InputError


def paper_kl(margin: float, beta: float, gamma: float, dim: int = 50) -> Settings:
    """The paper's training, from the (m, beta, gamma) that it prints.

    Those are for the authors' energy, 2 KL + d, so in nats gamma is (gamma - d) / 2 and m is m / 2.
    """
    return DEFAULTS.but(
        dim=dim,
        beta=beta,
        loss="order",
        gamma=(gamma - dim) / 2,
        margin=margin / 2,
        negatives={"s1": 1},
        filter_negatives=False,
        epochs=20,
        learning_rate=0.01,
        decay=False,
    )


PAPER_KL = paper_kl(2000, 5e-5, 500)
# Some of its false pairs are true but unlisted, and much longer training would learn them.
LINK_PREDICTION = DEFAULTS.but(
    closure=False,
    dim=10,
    unit_means=False,
    beta=3e-6,
    gamma=0,  # a child never stops closing on its parent, and so inherits its ancestors
    margin=100,
    negatives={"s1_general": 8, "s1_specific": 2},
    epochs=100,
    batch_size=2000,
)
# Each was tuned for one task on WordNet, and no choice won at every task: see docs/results.md.
TASKS = {
    "link-prediction": LINK_PREDICTION,
    # With any fewer of s1_specific, or a wider margin, F1 falls off a cliff on the 25% split.
    "link-prediction-small": LINK_PREDICTION.but(
        variances="spherical", dim=9, negatives={"s1_general": 4, "s1_specific": 1.5}, epochs=200
    ),
    # A wide margin grades false pairs, where the defaults only need to reject them.
    "entailment": DEFAULTS.but(
        dim=100,
        beta=2e-4,
        gamma=100,
        margin=800,
        negatives=HARD_MIX | {"s4": 1},
        epochs=8,
        batch_size=2000,
        learning_rate=0.02,
    ),
    "compact": DEFAULTS.but(
        dim=5,
        unit_means=False,
        beta=1e-6,
        loss="ratio",
        gamma=1000,
        margin=1000,
        negatives={"s1": 2, "cousin": 2, "aunt": 4},
        epochs=30,
        batch_size=2000,
        learning_rate=0.02,
    ),
}
PRESETS = {
    "paper-kl": PAPER_KL,
    "paper-reverse-kl": paper_kl(1000, 1e-4, 1000).but(divergence="reverse-kl"),
    # The authors' energy is ours less its constant, d log 2 pi.
    "paper-elk": PAPER_KL.but(divergence="elk", margin=1000, beta=1e-5, gamma=10 + 50 * LOG_2PI),
    # Departures: after the paper's 20 epochs of 500 at a steady 0.01, the circle is still tangled.
    "paper-2d": paper_kl(100, 2e-4, 3, dim=2).but(
        epochs=80, batch_size=2000, learning_rate=0.045, decay=True
    ),
    # A departure: the rate falls to 0, which does a little better on validation pairs.
    "paper-hyperlex": PAPER_KL.but(negatives={"s1": 1, "s2": 1, "s4": 1}, decay=True),
    **TASKS,
    "nested": DEFAULTS.but(
        dim=2,
        divergence="encapsulation",
        log_eta=-12.0,  # the lower the level, the larger a root's level set can grow
        unit_means=False,
        beta=0.007,
        gamma=-0.17,
        margin=0.32,
        epochs=2000,
        learning_rate=0.07,
    ),
}
# Training on Eq. 2 takes every pair at every step, and has a loss of its own.
UNUSED_BY_NESTED = ("divergence", "loss", "negatives", "filter_negatives", "batch_size")
FEW_PAIRS, MANY_PAIRS, LARGE_BATCH = 100_000, 200_000, 2000
ENOUGH_STEPS = 8000
# Among very narrow Gaussians no false pair pushes, so each family gathers before any can be fenced
# off from its kin. That repays many more steps where concepts are crowded, and hurts where they are
# not.
NARROW_START, CROWDED_STEPS = {"beta": 1e-14, "batch_size": 500}, 30_000
CROWDED = 40  # concepts along each axis, if they stood in a grid
RANK, FULL_DIM = 2, 10  # a pair of full covariances costs d^3, so 50 dimensions would take hours
PAIRS_FOR_EACH_CONCEPT = 300  # a deep hierarchy shows a concept this many in only a few epochs


def uses_closure(preset: str | None, overrides: Mapping[str, Any], lent: Settings | None) -> bool:
    """Return the `closure` setting. It decides the true pairs, which the others are suited to."""
    start = (lent or DEFAULTS) if preset is None else PRESETS[one_of("preset", preset, PRESETS)]
    return truth_value("closure", overrides.get("closure", start.closure))


def choose_settings(
    preset: str | None, pairs: int, overrides: Mapping[str, Any], concept_count: int
) -> Settings:
    """A preset, or with none what suits this many true pairs, with `overrides` on top."""
    if preset == "nested":
        for name in UNUSED_BY_NESTED:
            if overrides.get(name, PRESETS[preset][name]) != PRESETS[preset][name]:
                raise InputError(f"{name} has no effect with the nested preset")
        if overrides.get("variances") == "none":
            raise InputError("the nested preset needs variances, to size its level sets")
        if concept_count > MOST_CONCEPTS:  # constructed, and then a tilt fills a parent better
            overrides = {"variances": "full", **overrides}
    elif overrides.get("log_eta") is not None or overrides.get("divergence") == "encapsulation":
        raise InputError("to train on level sets at some log_eta, use preset='nested'")
    if overrides.get("variances") == "low-rank" and overrides.get("rank") is None:
        overrides = {**overrides, "rank": 1 if overrides.get("dim") == 1 else RANK}
    if preset is None:
        settings = _suited_to(pairs, concept_count, overrides)
    else:
        settings = PRESETS[one_of("preset", preset, PRESETS)].but(**overrides)
    if preset == "compact":
        settings = _suited_to_a_crowd(settings, pairs, concept_count).but(**overrides)
    settings = with_suited_rate(settings, overrides, pairs)
    if "epochs" in overrides or not (preset is None or (preset in TASKS and pairs < FEW_PAIRS)):
        return settings
    # A small hierarchy has few steps in an epoch, and so needs more epochs.
    steps_per_epoch = math.ceil(pairs / settings.batch_size)
    fewest_steps = min(2000 + 2 * pairs, ENOUGH_STEPS)
    return settings.but(epochs=max(settings.epochs, fewest_steps // steps_per_epoch))


def with_suited_rate(settings: Settings, overrides: Mapping[str, Any], pairs: int) -> Settings:
    """A preset's rate is Adam's. Another optimiser that is given none needs one of its own."""
    if "learning_rate" in overrides or "optimizer" not in overrides:
        return settings
    if settings.optimizer == "adagrad":  # its steps only ever shrink
        return settings.but(learning_rate=1.0)
    if settings.optimizer == "sgd":
        # A mean's gradient is offset / variance for each of its pairs. They partly cancel.
        return settings.but(
            learning_rate=settings.beta / math.sqrt(min(pairs, settings.batch_size))
        )
    return settings


def _suited_to_a_crowd(settings: Settings, pairs: int, concept_count: int) -> Settings:
    if concept_count ** (1 / settings.dim) <= CROWDED:
        return settings
    epochs = CROWDED_STEPS // math.ceil(pairs / NARROW_START["batch_size"])
    return settings.but(**NARROW_START, epochs=max(settings.epochs, epochs))


def _suited_to(pairs: int, concept_count: int, overrides: Mapping[str, Any]) -> Settings:
    variances = overrides.get("variances")
    dim = FULL_DIM if variances == "full" else DEFAULTS.dim
    dim = whole_number("dim", overrides.get("dim", dim), least=1)
    suited = {
        "dim": dim,
        # In fewer dimensions, a sphere is too cramped for a hierarchy.
        "unit_means": dim > 10 and not is_own(variances),
        "gamma": max(3 * dim, 10),  # a leaf is far narrower than its root in every dimension
        "batch_size": DEFAULTS.batch_size if pairs < MANY_PAIRS else LARGE_BATCH,
        "epochs": min(DEFAULTS.epochs, math.ceil(PAIRS_FOR_EACH_CONCEPT * concept_count / pairs)),
    }
    settings = DEFAULTS.but(**suited | dict(overrides))
    if settings.divergence == "elk":
        # Equal Gaussians score far below 0, and a pair cannot be told from its reverse.
        floor = dim * math.log(4 * math.pi * settings.beta)
        symmetric = {"gamma": settings.gamma + floor, "negatives": {"s1": 2}}
        settings = settings.but(**symmetric | dict(overrides))
    return settings
