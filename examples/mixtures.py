"""A family of your own: give each concept two peaks, check the gradient, train, and draw.

A dog is a mammal and a pet, and a goldfish is a fish and a pet. One ellipse for "pet" has to bridge
the gap from the mammals to the fish. A mixture of two Gaussians can keep a peak in each.

KL between mixtures has no closed form, so we train on an upper bound. Each of f's peaks has a KL to
each of g's, and pays a soft minimum of the two: every peak of f must lie in some peak of g.
"""

import argparse

import numpy as np
from matplotlib.figure import Figure
from scipy.special import logsumexp, softmax

import doe_np as doe
from doe_np.plots import check_picture_path, save_figure

PEAKS, SHARE = 2, 0.95  # an outline holds this share of its density
PARENTS = {
    "mammal": ["dog", "wolf", "whale"],
    "fish": ["goldfish", "trout", "shark"],
    "pet": ["dog", "goldfish"],
}
COLOURS = {"mammal": "#0072B2", "fish": "#009E73", "pet": "#D55E00"}


class Mixture:
    """Two diagonal Gaussians, with half of the mass each."""

    def __init__(self, dim):
        self.shapes = {"centres": (PEAKS, dim), "log_vars": (PEAKS, dim)}

    def start(self, count, beta, rng):
        """A concept's peaks start close together, but not equal, or they would never part."""
        _, dim = shape = self.shapes["centres"]
        centres = rng.normal(size=(count, 1, dim)) + 0.1 * rng.normal(size=(count, *shape))
        return {"centres": centres, "log_vars": np.full(centres.shape, np.log(beta))}

    def terms(self, f, g):
        costs = -logsumexp(-doe.kl(*peak_by_peak(f, g)), axis=2, b=1 / PEAKS) / PEAKS
        return {f"peak_{number}": cost for number, cost in enumerate(costs.T, 1)}

    def gradients(self, f, g):
        """KL's own gradients, in the shares that the soft minimum gives to each of g's peaks."""
        mu_f, log_var_f, mu_g, log_var_g = blocks = peak_by_peak(f, g)
        shares = softmax(-doe.kl(*blocks), axis=2)[..., None] / PEAKS
        pull = (mu_f - mu_g) / np.exp(log_var_g)
        trace, mahalanobis = np.exp(log_var_f - log_var_g), pull * (mu_f - mu_g)
        by_f = {"centres": pull, "log_vars": (trace - 1) / 2}
        by_g = {"centres": -pull, "log_vars": (1 - trace - mahalanobis) / 2}
        return (
            {name: np.sum(shares * each, axis=2) for name, each in by_f.items()},
            {name: np.sum(shares * each, axis=1) for name, each in by_g.items()},
        )

    def moments(self, densities):
        """The whole mixture's covariance is its peaks' own, plus the spread of their centres."""
        centres, variances = densities["centres"], np.exp(densities["log_vars"])
        means = centres.mean(axis=1)
        apart = centres - means[:, None]
        within = variances.mean(axis=1)[:, :, None] * np.eye(means.shape[1])
        return means, within + apart.mT @ apart / PEAKS


def peak_by_peak(f, g):
    """Arrays that broadcast to (pairs, f's peak, g's peak, d)."""
    of_f, of_g = (f["centres"], f["log_vars"]), (g["centres"], g["log_vars"])
    return *(each[:, :, None] for each in of_f), *(each[:, None] for each in of_g)


class Density:
    """One concept of a trained model, with some draws from it and the height of its outline."""

    def __init__(self, model, name, rng):
        concept = model.names.index(name)
        self.centres, self.log_vars = (model.parameters[key][concept] for key in Mixture(2).shapes)
        noise = rng.normal(size=(2000, PEAKS, 2))
        self.draws = (self.centres + noise * np.exp(self.log_vars / 2)).reshape(-1, 2)
        self.level = np.quantile(self.log_height(self.draws), 1 - SHARE)

    def log_height(self, points):
        squares = (points[..., None, :] - self.centres) ** 2 / np.exp(self.log_vars)
        return logsumexp(-np.sum(squares + self.log_vars, axis=-1) / 2, axis=-1)  # up to a constant

    def share_inside(self, other):
        return np.mean(other.log_height(self.draws) >= other.level)


def draw(densities):
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    ax = figure.subplots()
    for name, density in densities.items():
        low, high = density.draws.min(axis=0), density.draws.max(axis=0)
        grid = np.stack(np.meshgrid(*np.linspace(low, high, 500).T), axis=-1)
        field = (grid[..., 0], grid[..., 1], density.log_height(grid))
        colour = COLOURS.get(name, "0.2")
        ax.contourf(*field, [density.level, np.inf], colors=[colour], alpha=0.12)
        ax.contour(*field, [density.level], colors=[colour], linestyles="-")
        if name in PARENTS:
            ax.plot([], [], color=colour, label=name)
        else:
            ax.annotate(name, density.centres[0], (0, 0), textcoords="offset points", ha="center")
    ax.legend(frameon=False, fontsize=12)
    ax.set_title("Each concept is a mixture of two Gaussians", loc="left", weight="bold")
    ax.set_xlabel(f"An outline holds {SHARE:.0%} of its concept's density. Two peaks can coincide.")
    return figure


def main(seed: int, output: str) -> None:
    check_picture_path(output)
    findings = doe.check_gradients(Mixture)
    print(f"{len(findings)} gradients of terms agree with central differences")

    edges = [(child, parent) for parent, children in PARENTS.items() for child in children]
    # With no gamma, a child never stops closing on its parents, and so ends up inside them.
    settings = {"dim": 2, "beta": 1, "gamma": 0, "margin": 8, "negatives": {"s1": 6, "s2": 1}}
    settings |= {"epochs": 600, "learning_rate": 0.06}
    model = doe.train(doe.Hierarchy.from_edges(edges), variances=Mixture, seed=seed, **settings)

    densities = {name: Density(model, name, np.random.default_rng(0)) for name in model.names}
    for child in PARENTS["pet"]:
        for parent in PARENTS:
            answer = "yes" if model.is_a(child, parent) else "no"
            share = densities[child].share_inside(densities[parent])
            print(f"{child} is a {parent}? {answer}, and {share:.0%} of it is inside that outline")
    save_figure(draw(densities), output)
    print(f"Saved {output}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-o", "--output", default="mixtures.png", help="default: %(default)s")
    try:
        main(**vars(parser.parse_args()))
    except doe.InputError as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        parser.exit(130, "\nStopped.\n")
