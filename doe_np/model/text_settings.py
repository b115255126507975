"""The settings of training on text. docs/text.md says what each does."""

from functools import partial

from doe_np.model.settings import Schema, Setting, Settings
from doe_np.support.checks import one_of, real_number, truth_value, whole_number
from doe_np.support.errors import InputError

VARIANCE_LIMITS = (1e-4, 1e4)  # within these, the kernel's products cannot overflow


def _check_together(settings: Settings) -> None:
    low, high = VARIANCE_LIMITS
    least, beta, most = settings.least_variance, settings.beta, settings.most_variance
    if not low <= least <= beta <= most <= high:
        raise InputError(
            f"the variances must satisfy {low:g} <= least_variance <= beta <= most_variance "
            f"<= {high:g}; got {least:g}, {beta:g}, {most:g}"
        )


def _positive_or_none(name: str, value: object) -> float | None:
    return None if value is None else real_number(name, value, above=0)


# With no hierarchy these are None.
ORDER_DEFAULTS = {"order_rate": 6.0, "order_gamma": 3.0, "order_margin": 6.0}
_COUNT, _POSITIVE = partial(whole_number, least=1), partial(real_number, above=0)
_SETTINGS = {
    "dim": Setting(50, partial(_COUNT, most=1000)),
    "energy": Setting("kl", partial(one_of, known=("kl", "elk"))),
    "variances": Setting("diagonal", partial(one_of, known=("diagonal", "spherical"))),
    "epochs": Setting(5, partial(_COUNT, most=100_000)),
    "window": Setting(5, partial(_COUNT, most=100)),
    "negatives": Setting(5, partial(_COUNT, most=100)),  # false contexts for each word
    "subsample": Setting(2e-5, _POSITIVE),
    "min_count": Setting(10, _COUNT),
    "most_words": Setting(400_000, partial(whole_number, least=2)),
    "phrases": Setting(False, truth_value),
    "margin": Setting(2.0, _POSITIVE),
    "learning_rate": Setting(0.004, _POSITIVE),
    "variance_rate": Setting(4.0, _POSITIVE),
    "beta": Setting(0.1, _POSITIVE),
    "least_variance": Setting(0.02, _POSITIVE),
    "most_variance": Setting(5.0, _POSITIVE),
    "longest_mean": Setting(4.0, _POSITIVE),
    **dict.fromkeys(ORDER_DEFAULTS, Setting(None, _positive_or_none)),
}
TEXT_DEFAULTS = Settings(Schema(_SETTINGS, _check_together))
