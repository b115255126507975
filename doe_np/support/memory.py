"""Refusing now what the system would otherwise kill later, with no message."""

import os
from contextlib import suppress

from doe_np.support.errors import InputError


def check_memory(needed: float, what: str, advice: str) -> None:
    """`needed` is in bytes."""
    with suppress(AttributeError, OSError):  # Windows does not say
        if needed > (memory := os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")) > 0:
            raise InputError(
                f"{what} needs about {needed / 1e9:,.0f} GB, and this machine has "
                f"{memory / 1e9:.0f}; {advice}"
            )
