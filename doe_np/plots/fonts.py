"""Names in any script. matplotlib's own font has no Chinese, Japanese, Korean or Indian letters."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from doe_np.support.errors import InputWarning


@contextmanager
def lettered(figure: Figure) -> Iterator[None]:
    """While saving, borrow letters from any installed font. Warn once of those that none has."""
    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    lacking = {letter for text in texts for letter in text.get_text() if not letter.isspace()}
    families = []
    fonts = sorted(
        font_manager.fontManager.ttflist, key=lambda f: (f.name != "DejaVu Sans", f.name)
    )
    for font in fonts:
        is_plain = font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name
        if lacking and is_plain:
            has = font_manager.get_font(font.fname).get_char_index
            if found := {letter for letter in lacking if has(ord(letter))}:
                families.append(font.name)
                lacking -= found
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
