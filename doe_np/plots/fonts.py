"""Names in any script. matplotlib's own font has no Chinese, Japanese, Korean or Indian letters."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from doe_np.support.errors import InputWarning


def _fonts() -> Iterator[tuple[str, str]]:
    """The plainest first, and then any that were installed after matplotlib made its list."""
    manager = font_manager.fontManager
    manager.ttflist = [font for font in manager.ttflist if Path(font.fname).exists()]
    listed = sorted(
        manager.ttflist, key=lambda f: (f.name != "DejaVu Sans", f.weight != 400, f.name)
    )
    plain = (font for font in listed if font.style == "normal" and "Last Resort" not in font.name)
    yield from ((font.name, font.fname) for font in plain)
    for path in sorted(set(font_manager.findSystemFonts()) - {font.fname for font in listed}):
        with suppress(OSError, RuntimeError, ValueError):
            manager.addfont(path)
            yield manager.ttflist[-1].name, path


@contextmanager
def lettered(figure: Figure) -> Iterator[None]:
    """While saving, borrow letters from any installed font. Warn once of those that none has."""
    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    lacking = {letter for text in texts for letter in text.get_text() if not letter.isspace()}
    families = ["DejaVu Sans"]
    for name, path in _fonts() if lacking else ():
        try:
            has = font_manager.get_font(path).get_char_index
        except (OSError, RuntimeError):  # it was uninstalled after matplotlib listed it
            continue
        if found := {letter for letter in lacking if has(ord(letter))}:
            families += [name] * (name not in families)
            if not (lacking := lacking - found):
                break
    for text in texts if len(families) > 1 else []:
        text.set_fontfamily(families)
    if lacking:
        warnings.warn(
            f"no installed font has {''.join(sorted(lacking))[:10]!r}, so boxes are drawn for "
            "them; install a Noto font for that script",
            InputWarning,
            stacklevel=4,
        )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield
