"""Progress bars, on standard error."""

import sys
import threading
from typing import Any

from tqdm import tqdm


class _Bar(tqdm):
    _lock = threading.RLock()  # tqdm's own is a semaphore, which a stopped worker would leak


def progress_bar(label: str | None, total: int | None, unit: str, **options: Any) -> tqdm:
    """A bar, or a silent one with no label. A log file gets few updates."""
    on_screen = sys.stderr is not None and sys.stderr.isatty()
    options |= {"mininterval": 0.1 if on_screen else 5, "ascii": True}
    return _Bar(total=total, desc=label, unit=unit, disable=label is None, **options)
