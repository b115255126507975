"""Full and low-rank covariances: values by quadrature and SciPy, and gradients term by term."""

import dataclasses
import functools

import numpy as np
import pytest
from scipy import linalg, optimize, stats

import doe_np as doe
from doe_np.atlas.trained import shape_loss
from doe_np.atlas.trained_tilted import on_own_axes, tilted_clearance
from doe_np.densities.diagonal import Diagonal
from doe_np.densities.tilted.base import LEAN_RATE
from doe_np.densities.tilted.full import Full
from doe_np.densities.tilted.low_rank import LowRank
from doe_np.learning.gradcheck import central_differences, examine
from doe_np.learning.minibatch import Objective, loss_and_gradient
from doe_np.learning.more_losses import ratio_loss

FAMILIES = {
    "full": lambda dim, unit_means=False: Full(dim, unit_means),
    "low-rank": lambda dim, unit_means=False: LowRank(dim, unit_means, rank=min(dim, 2)),
}
DIVERGENCES = {
    "kl": ("kl",),
    "reverse-kl": ("reverse-kl",),
    "elk": ("elk",),
    **{f"renyi_{alpha}": ("renyi", alpha) for alpha in (-0.1, 0.2, 0.9, 1.1)},
    "encapsulation": ("encapsulation", -12.0),
}
each_family = pytest.mark.parametrize("kind", FAMILIES)
each_divergence = pytest.mark.parametrize("name", DIVERGENCES)


def leaning(family, count, rng, lean=0.4):
    """Weights in float64, of Gaussians that are far from upright."""
    weights = rng.normal(size=(count, family.width))
    weights[:, family.dim : 2 * family.dim] *= 0.15
    weights[:, 2 * family.dim :] *= lean / LEAN_RATE
    return weights


def scores(family, name, densities):
    """D from each of the first half to its partner in the second. Kernel and terms must agree."""
    divergence = family.divergence(*DIVERGENCES[name])
    pairs = np.arange(len(densities[0])).reshape(2, -1).T.copy()
    values = divergence.values(family.batch(pairs, densities))
    blocks = [table[side] for side in pairs.T for table in densities]
    np.testing.assert_allclose(values, sum(divergence.terms(*blocks).values()), atol=1e-9)
    return values


def as_full(means, covariances):
    return means, np.linalg.cholesky(covariances).reshape(len(means), -1)


@each_family
@pytest.mark.parametrize("name", list(DIVERGENCES)[:-1])
def test_values_match_quadrature_over_the_plane(kind, name, rng):
    family = FAMILIES[kind](2)
    densities = family.densities(leaning(family, 2, rng))
    steps = np.arange(-25, 25, 0.2)
    grid = np.stack(np.meshgrid(steps, steps), axis=-1)
    both = zip(densities[0], family.covariances(densities), strict=True)
    f, g = (stats.multivariate_normal(*one).logpdf(grid) for one in both)
    alpha = DIVERGENCES[name][-1]
    if name.endswith("kl"):
        f, g = (f, g) if name == "kl" else (g, f)
        expected = 0.04 * np.sum(np.exp(f) * (f - g))
    elif name == "elk":
        expected = -2 * np.log(0.04 * np.sum(np.exp(f + g)))
    else:
        expected = np.log(0.04 * np.sum(np.exp(alpha * f + (1 - alpha) * g))) / (alpha**2 - alpha)
    assert scores(family, name, densities) == pytest.approx([expected], abs=1e-8)


@each_family
def test_values_and_volumes_match_scipy_in_seven_dimensions(kind, rng):
    family = FAMILIES[kind](7)
    densities = family.densities(leaning(family, 2, rng))
    means, covariances = densities[0], family.covariances(densities)
    f, g = map(stats.multivariate_normal, means, covariances)
    # log g is a quadratic, so its average under f is its average at these 14 points.
    spokes = np.sqrt(7) * linalg.sqrtm(f.cov)
    cross_entropy = -g.logpdf(f.mean + np.vstack([spokes, -spokes])).mean()
    assert scores(family, "kl", densities) == pytest.approx([cross_entropy - f.entropy()])
    overlap = stats.multivariate_normal(g.mean, f.cov + g.cov).logpdf(f.mean)
    assert scores(family, "elk", densities) == pytest.approx([-2 * overlap])
    assert family.log_volumes(densities) == pytest.approx(np.linalg.slogdet(covariances)[1])
    assert family.log_variances(densities)[0] == pytest.approx(np.log(np.diag(f.cov)))


@each_family
@each_divergence
def test_with_no_lean_it_is_the_diagonal_case(kind, name, rng):
    family, diagonal = FAMILIES[kind](4), Diagonal(4, False)
    weights = leaning(family, 20, rng, lean=0)
    expected = scores(diagonal, name, diagonal.densities(weights[:, :8].copy()))
    assert scores(family, name, family.densities(weights)) == pytest.approx(expected)


@each_family
@each_divergence
def test_turning_both_gaussians_together_changes_nothing(kind, name, rng):
    family, turn = FAMILIES[kind](4), stats.ortho_group.rvs(4, random_state=rng)
    densities = family.densities(leaning(family, 20, rng))
    # A turned diagonal is no longer diagonal, so only the full family can hold the result.
    turned = as_full(densities[0] @ turn.T, turn @ family.covariances(densities) @ turn.T)
    assert scores(Full(4, False), name, turned) == pytest.approx(scores(family, name, densities))


def made(kind, name, dim):
    family = FAMILIES[kind](dim)
    family.initial_weights = lambda count, beta, rng: leaning(family, count, rng, lean=0.25)
    if name == "clearance":
        return tilted_clearance(family, -12), family
    return family.divergence(*DIVERGENCES[name]), family


@each_family
@pytest.mark.parametrize("name", [*DIVERGENCES, "clearance"])
@pytest.mark.parametrize("dim", [1, 2, 4])
def test_every_term_has_its_gradient_by_every_block(kind, name, dim, rng):
    divergence, family = made(kind, name, dim)
    findings, faults = examine(divergence, family, rng)
    shapes = {f"{table}_{who}" for table in list(family.tables)[1:] for who in "fg"}
    means, yardstick = {"mu_f", "mu_g"}, "_f" if name == "reverse-kl" else "_g"
    depends = {"log_det": shapes, "mahalanobis": means | shapes}
    if name.endswith("kl"):
        depends |= {"trace": shapes, "mahalanobis": means | {s for s in shapes if yardstick in s}}
    elif name in ("encapsulation", "clearance"):
        depends = {"log_gap" if name == "clearance" else "log_reach": means | shapes}
    expected = {(block, term): 1 for term in depends for block in depends[term]}
    assert not faults
    assert {(block, term): value for block, term, value in findings} == pytest.approx(expected)


FLIPS = {
    ("full", "kl"): "mahalanobis_by_mu log_det_by_f trace_by_f log_det_by_g trace_by_g "
    "mahalanobis_by_g",
    ("full", "renyi_0.9"): "mahalanobis_by_mu mahalanobis_by_mixed",
    ("full", "elk"): "log_det_by_mixed",
    ("low-rank", "kl"): "mahalanobis_by_mu log_det_by_f trace_by_f log_det_by_g trace_by_g "
    "mahalanobis_by_g log_det_by_column_f trace_by_column_f log_det_by_column_g "
    "trace_by_column_g mahalanobis_by_column_g",
    ("low-rank", "elk"): "mahalanobis_by_mu mahalanobis_by_diagonal mahalanobis_by_column",
}


@pytest.mark.parametrize(
    ("kind", "name", "variable"), [(*case, v) for case in FLIPS for v in FLIPS[case].split()]
)
def test_flipping_one_sign_is_caught_and_only_that_term_is_blamed(kind, name, variable, flip, rng):
    divergence, family = made(kind, name, 3)
    flipped = flip(divergence.backward, variable)
    _, faults = examine(dataclasses.replace(divergence, backward=flipped), family, rng)
    blame = f": {variable.partition('_by_')[0]} has coefficient -1,"
    assert faults and all(blame in fault for fault in faults)


@each_family
@pytest.mark.parametrize("unit_means", [False, True])
def test_the_way_back_to_the_weights(kind, unit_means, rng):
    family = FAMILIES[kind](3, unit_means)
    weights = leaning(family, 2, rng)
    densities = family.densities(weights)
    d_tables = tuple(rng.normal(size=table.shape) for table in densities)

    def loss(weights):
        return sum(map(np.vdot, d_tables, family.densities(weights)))

    expected = central_differences(loss, weights)
    np.testing.assert_allclose(family.gradient(weights, d_tables), expected, atol=1e-7)
    np.testing.assert_allclose(family.weights_of(densities)[:, 3:], weights[:, 3:])


@each_family
def test_the_whole_chain_from_the_loss_to_the_weights(kind, rng):
    family, pairs = FAMILIES[kind](3, True), rng.integers(5, size=(12, 2))
    objective = Objective(family, family.kl, functools.partial(ratio_loss, gamma=2.0, margin=3.0))
    weights, source = leaning(family, 5, rng), np.arange(6)
    chain = functools.partial(
        loss_and_gradient, objective, pairs=pairs[np.diff(pairs)[:, 0] != 0], source=source
    )
    expected = central_differences(lambda moved: chain(moved)[0], weights)
    np.testing.assert_allclose(chain(weights)[1], expected, atol=1e-6)


@each_family
def test_the_gradient_of_the_shape_loss_on_an_ellipses_own_axes(kind, rng):
    family, loss = FAMILIES[kind](3), functools.partial(shape_loss, beta=0.5, roundness=0.3)
    weights = leaning(family, 4, rng)
    expected = central_differences(lambda moved: on_own_axes(family, moved, loss)[0], weights)
    np.testing.assert_allclose(on_own_axes(family, weights, loss)[1], expected, atol=1e-7)


@each_family
def test_every_variance_starts_at_beta(kind, rng):
    family = FAMILIES[kind](5)
    densities = family.densities(family.initial_weights(9, 0.01, rng))
    np.testing.assert_allclose(np.exp(family.log_variances(densities)), 0.01, rtol=1e-4)


@each_family
def test_renyi_is_infinite_just_where_the_blend_is_no_covariance_and_steps_lead_back(kind, rng):
    family = FAMILIES[kind](3)
    weights, pairs = leaning(family, 400, rng), np.arange(400).reshape(-1, 2)
    densities, divergence = family.densities(weights), family.divergence("renyi", 2.5)
    f, g = family.covariances(densities)[pairs.T]
    diverges = np.linalg.eigvalsh(2.5 * g - 1.5 * f)[:, 0] <= 0
    blocks = [table[side] for side in pairs.T for table in densities]
    assert 20 < diverges.sum() < 180
    assert np.array_equal(np.isinf(divergence.values(family.batch(pairs, densities))), diverges)
    assert np.array_equal(sum(divergence.terms(*blocks).values()) == np.inf, diverges)
    batch = family.batch(pairs[diverges], densities)
    d_tables = tuple(np.zeros_like(table) for table in densities)
    for table, slots in zip(
        d_tables, divergence.gradients(batch, np.ones(200)[diverges]), strict=True
    ):
        table[batch.pairs] = slots
    stepped = family.densities(weights - 4 * family.gradient(weights, d_tables))
    assert np.isfinite(divergence.values(family.batch(pairs, stepped))).all()


@pytest.mark.parametrize("dim", [2, 4])
def test_containment_agrees_with_a_search_for_a_point_outside(dim, rng):
    family, seen = Full(dim, False), set()
    for case in range(80):
        densities = family.densities(leaning(family, 2, rng))
        sizes = np.exp(rng.choice([-0.9, 0.9]) * np.array([-1, 1]))[:, None, None]
        means = 0.3 * densities[0] * (case % 4 > 0)  # one centre for both is the awkward case
        f, g = map(stats.multivariate_normal, means, sizes * family.covariances(densities))
        log_eta = -rng.exponential(3 * dim)
        f_height, g_height = (each.logpdf(each.mean) - log_eta for each in (f, g))
        inside = doe.encapsulates(f.mean, f.cov, g.mean, g.cov, log_eta, full=True)
        if min(f_height, g_height) <= 0:
            assert inside == (f_height <= 0)
            seen.add("f empty" if inside else "g empty")
            continue
        axes = linalg.sqrtm(2 * f_height * f.cov)

        def g_on_edge(z, f=f, g=g, axes=axes):
            return g.logpdf(f.mean + z / np.linalg.norm(z, axis=-1, keepdims=True) @ axes)

        starts = rng.normal(size=(2000, dim))
        start = starts[np.argmin(g_on_edge(starts))]  # the far end may be the lower
        slack = min(optimize.minimize(g_on_edge, end).fun for end in (start, -start)) - log_eta
        both = as_full(means, np.array([f.cov, g.cov]))
        terms = family.divergence("encapsulation", log_eta).terms(
            *(t[i] for i in (0, 1) for t in both)
        )
        assert np.exp(2 * terms["log_reach"]) == pytest.approx(1 - slack / g_height, rel=1e-4)
        assert inside == (slack >= 0)
        seen.add(inside)
    assert seen == {"f empty", "g empty", True, False}


@each_family
def test_float32_serves_for_small_thin_tilted_ellipses(kind, rng):
    family = FAMILIES[kind](3)
    weights = leaning(family, 200, rng, lean=4).astype(np.float32)
    weights[:, 3:6] -= 20
    pairs, densities = np.arange(200).reshape(-1, 2), family.densities(weights)
    exact = family.kl.terms(*(table[side].astype(float) for side in pairs.T for table in densities))
    found = family.kl.values(family.batch(pairs, densities))
    assert found.dtype == np.float32 and found == pytest.approx(sum(exact.values()), rel=1e-3)


def test_the_formulas_take_covariances_and_broadcast(rng):
    family = Full(3, False)
    densities = family.densities(leaning(family, 8, rng))
    means, covariances = densities[0], family.covariances(densities)
    blocks = means[:4, None], covariances[:4, None], means[4:], covariances[4:]
    renyi = functools.partial(doe.renyi, alpha=0.2)
    for name, formula in {"kl": doe.kl, "elk": doe.elk, "renyi_0.2": renyi}.items():
        assert np.diag(formula(*blocks, full=True)) == pytest.approx(
            scores(family, name, densities)
        )
    assert doe.kl(0, 1, 1, 4, full=True) == pytest.approx(0.443147)
    assert doe.encapsulates(means, covariances, means, covariances, -9, full=True).all()


@pytest.mark.parametrize(
    ("covariance", "cause"),
    [
        ([[1, 2], [2, 1]], "covariance_g is not positive definite"),
        ([[0.1, 0.3], [0.3, 0.9]], "not positive definite"),
        ([[1, 0], [0, 0]], "a variance is 0 or less"),
        ([np.eye(2), -np.eye(2)], r"covariance_g\[1\] is not positive definite"),
        ([[1, 0], [0.5, 1]], "not symmetric; if it is a Cholesky factor"),
        ([1, 1], r"must have shape \(..., d, d\)"),
        (np.eye(3), r"covariance_g \(3, 3\)"),
        ([[1, np.nan], [np.nan, 1]], "must be finite"),
    ],
)
def test_what_is_no_covariance_is_refused(covariance, cause):
    with pytest.raises(doe.InputError, match=cause):
        doe.kl([0, 0], np.eye(2), [0, 0], covariance, full=True)
