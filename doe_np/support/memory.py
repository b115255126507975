"""Keeping within memory: doing long work in parts, and refusing what cannot fit."""

from doe_np.support.errors import InputError

NUMBERS_AT_ONCE = 4_000_000


def check_memory(needed: float, what: str, advice: str) -> None:
    """Refuse now what the system would kill later, with no message. `needed` is in bytes."""
    import psutil  # only now, so that `import doe_np` does not wait for it

    if needed > (memory := psutil.virtual_memory().total):
        raise InputError(
            f"{what} needs about {needed / 1e9:,.0f} GB, and this machine has "
            f"{memory / 1e9:.0f}; {advice}"
        )


def parts(count: int, most: int, width: int = 1) -> list[slice]:
    """Runs of at most `most` things, and shorter ones if each thing is very many numbers."""
    length = max(min(most, NUMBERS_AT_ONCE // width), 1)
    return [slice(start, start + length) for start in range(0, count, length)]
