"""From text to word numbers on disk, in memory that does not grow with the text.

The text is read twice: once to choose a vocabulary, and once to write each word's number to a
temporary file. Every epoch then reads that file, which is far quicker than finding words again.

Read next: kernel.py, which learns from those numbers.
"""

import io
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice, repeat
from pathlib import Path
from typing import Any

import numpy as np

from doe_np.machine.threads import in_order
from doe_np.model.settings import Settings
from doe_np.support.arrays import Ints
from doe_np.support.errors import InputError
from doe_np.text.token_lists import is_token_list, numbered_tokens
from doe_np.text.tokens import files_in, pieces_of
from doe_np.text.words import BREAK, GAP, numbered

MOST_CANDIDATES = 2_000_000  # distinct words counted at once; past this the rarest are forgotten
MOST_THREADS = 2  # one unpacks the text while another finds its words; more would only wait
UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")  # the scripts of Chinese and Japanese
LONGEST_AVERAGE_WORD = 4  # in those scripts. A word averages about two characters
# From a progress bar's label to pieces of text, each as its distinct words and their positions.
Reader = Callable[[str | None], Iterator[tuple[list[str], Ints]]]


class Corpus:
    """`words`, their `counts`, and the text as their numbers. Use it in a `with` statement."""

    def __init__(self, words: list[str], chunks: Iterable[Ints]) -> None:
        self.words, self.counts = words, np.zeros(len(words), np.int64)
        self.length = 0  # with breaks and gaps
        try:
            self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (closed in __exit__)
            for chunk in chunks:
                data = chunk.astype(np.int32).tobytes()
                while data:
                    data = data[self._file.write(data) :]
                np.add.at(self.counts, chunk[chunk >= 0], 1)
                self.length += len(chunk)
        except OSError as error:
            raise InputError(
                f"cannot write a temporary file: {error.strerror}. It takes about five bytes for "
                "each word of the text; set TMPDIR to a folder with room"
            ) from None

    def chunks(self, size: int) -> Iterator[Ints]:
        self._file.seek(0)
        while data := self._file.read(4 * size):
            yield np.frombuffer(data, np.int32)

    def __enter__(self) -> "Corpus":
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()


def read_corpus(
    sources: Any, settings: Settings, encoding: str | None, threads: int, progress: bool
) -> Corpus:
    """Return the text of some files or lists of tokens, less the words that are too rare."""
    read, where = _reader_of(sources, encoding, threads)
    counter, floor = Counter[str](), 0
    for found, text in read("counting words" if progress else None):
        counter.update(dict(zip(found, np.bincount(text[text >= 0]).tolist(), strict=True)))
        while len(counter) > MOST_CANDIDATES:
            floor += 1
            for word in [word for word, count in counter.items() if count <= floor]:
                del counter[word]
    if not counter:
        raise InputError(f"there are no words in {where}")
    _refuse_unspaced(counter)
    common = counter.most_common(settings.most_words)
    words = [word for word, count in common if count >= settings.min_count]
    if len(words) < 2:
        raise InputError(
            f"{'only one word' if words else 'no word'} reaches the minimum count of "
            f"{settings.min_count:,}; the commonest, {common[0][0][:40]!r}, has {common[0][1]:,}. "
            "Lower min_count (--min-count), or add text"
        )
    del counter, common
    numbers = {word: number for number, word in enumerate(words)}
    chunks = (
        np.array([*map(numbers.get, found, repeat(GAP)), GAP, BREAK])[text]  # those are -2 and -1
        for found, text in read("numbering words" if progress else None)
    )
    return Corpus(words, _in_company(chunks))


def _refuse_unspaced(counter: Counter[str]) -> None:
    """Refuse Chinese or Japanese with no spaces, where each clause would be taken for a word."""
    found = {word: count for word, count in counter.items() if UNSPACED.search(word)}
    uses, characters = sum(found.values()), sum(len(word) * n for word, n in found.items())
    if uses > counter.total() / 2 and characters > LONGEST_AVERAGE_WORD * uses:
        raise InputError(
            "the text is Chinese or Japanese with no spaces between its words, as in "
            f"{max(found, key=len)[:20]!r}. Put spaces in first, with a word segmenter"
        )


def _reader_of(sources: Any, encoding: str | None, threads: int) -> tuple[Reader, str]:
    """Return a function that reads the text from its start, and what to call the text."""
    if isinstance(sources, Iterable) and not isinstance(sources, str | bytes | io.IOBase):
        first = list(islice(rest := iter(sources), 1))
        if first and is_token_list(first[0]):
            if encoding is not None:
                raise InputError("encoding is for files, and these are lists of tokens")
            sentences = [*first, *rest] if rest is sources else sources  # a generator runs once
            return partial(numbered_tokens, sentences), "the lists of tokens"
        sources = [*first, *rest]
    files = files_in(sources)
    where = f"{files[0]} or in the other files" if len(files) > 1 else str(files[0])
    return partial(_read, files, encoding, threads), where


def _read(
    files: list[Path], encoding: str | None, threads: int, label: str | None
) -> Iterator[tuple[list[str], Ints]]:
    return in_order(numbered, pieces_of(files, encoding, label), min(threads, MOST_THREADS))


def _in_company(chunks: Iterable[Ints]) -> Iterator[Ints]:
    """The same chunks. It refuses a list of words, from which nothing would be learnt."""
    words, followed, last = 0, 0, False
    for chunk in chunks:
        is_word = np.append(last, chunk[chunk != GAP] >= 0)
        words, followed = words + is_word[1:].sum(), followed + np.sum(is_word[:-1] & is_word[1:])
        last = is_word[-1]
        yield chunk
    if not words:
        raise InputError("the text is read twice, and was empty the second time; pass a list")
    if followed < 0.1 * words:
        raise InputError(
            "nearly every word is alone on its line, and so has no context; put a sentence or a "
            "paragraph on each line"
        )
