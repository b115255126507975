"""Write a divergence of your own, check its gradient, and train on it with the package's loop.

This one asks that, along every axis, f's interval mu +- sd lie inside g's:

    D = sum over dimensions of max(0, |mu_f - mu_g| + sd_f - sd_g)^2
"""

import numpy as np

import doe_np as doe


def terms(mu_f, log_var_f, mu_g, log_var_g):
    """The value in plain NumPy, as named parts. The checker trusts this and nothing else."""
    spill = np.abs(mu_f - mu_g) + np.exp(log_var_f / 2) - np.exp(log_var_g / 2)
    return {"spill": np.sum(np.maximum(spill, 0) ** 2, axis=-1)}


@doe.kernel
def forward(batch, out):
    pairs, mu, _, var = batch
    for p in range(len(pairs)):
        f, g, total = pairs[p, 0], pairs[p, 1], 0.0
        for i in range(mu.shape[1]):
            spill = abs(mu[f, i] - mu[g, i]) + np.sqrt(var[f, i]) - np.sqrt(var[g, i])
            total += max(spill, 0) ** 2
        out[p] = total


@doe.kernel
def backward(batch, upstream, d_mu, d_log_var):
    """Fill every slot: [p, 0] for f and [p, 1] for g."""
    pairs, mu, _, var = batch
    for p in range(len(pairs)):
        f, g = pairs[p, 0], pairs[p, 1]
        for i in range(mu.shape[1]):
            offset, sd_f, sd_g = mu[f, i] - mu[g, i], np.sqrt(var[f, i]), np.sqrt(var[g, i])
            d_spill = upstream[p] * 2 * max(abs(offset) + sd_f - sd_g, 0)
            d_mu[p, 0, i] = d_spill * np.sign(offset)
            d_mu[p, 1, i] = -d_spill * np.sign(offset)
            d_log_var[p, 0, i] = d_spill * sd_f / 2  # sd = exp(log_var / 2)
            d_log_var[p, 1, i] = -d_spill * sd_g / 2


SPILL = doe.Divergence("spill", terms, forward, backward)

if __name__ == "__main__":
    for block, term, coefficient in doe.check_gradients(SPILL):
        print(f"d/d {block}: {term} has coefficient {coefficient:.6f}")

    carnivores = doe.load_wordnet("carnivore.n.01")
    # gamma and margin are in the divergence's own units, and this one is 0 for a good pair.
    model = doe.train(carnivores, divergence=SPILL, dim=10, gamma=0, margin=0.1, beta=0.01)
    for child, parent in [("poodle.n.01", "dog.n.01"), ("dog.n.01", "poodle.n.01")]:
        print(f"{child} is a {parent}? {model.is_a(child, parent)}")
