"""Finding the words in a piece of text. It gives what a regular expression would, but sooner.

A million letters hold far fewer distinct words than uses of them. So a kernel numbers the uses, and
Python makes a string only once for each word.
"""

import functools
import re
import sys

import numpy as np

from doe_np.graph.vocabulary import LETTER as LETTER_PATTERN
from doe_np.machine.compiler import kernel
from doe_np.support.arrays import Ints

BREAK = -1  # the end of a line, which no window crosses
GAP = -2  # punctuation or a rare word, which windows pass over and phrases do not
# What else a character can be. A hyphen is a space, so that "well-known" can be found as a phrase.
LETTER, SPACE = 1, 0
PLUS, SHARP = ord("+"), ord("#")
CODEC = ("utf-32-le", "surrogatepass")  # a number for each character


def numbered(piece: str) -> tuple[list[str], Ints]:
    """The distinct words, and the text as their positions, with its breaks and gaps."""
    characters = np.frombuffer(piece.encode(*CODEC), np.uint32)
    numbers, spans = np.empty(len(piece), np.int64), np.empty((len(piece) // 2 + 1, 2), np.int64)
    # There is room for a word in every other place, so the table is never full.
    table = np.full(1 << len(piece).bit_length(), -1, np.int32)
    length, count = _number(characters, _kinds(), table, numbers, spans)
    starts, ends = spans[:count].T.tolist()
    return [piece[start:end] for start, end in zip(starts, ends, strict=True)], numbers[:length]


@functools.cache
def _kinds() -> np.ndarray:
    """What each of Unicode's characters is."""
    kinds = np.full(sys.maxunicode + 1, GAP, np.int8)
    characters = np.arange(len(kinds), dtype="<u4").tobytes().decode(*CODEC)
    for letters in re.finditer(f"{LETTER_PATTERN}+", characters):
        kinds[letters.start() : letters.end()] = LETTER
    kinds[[ord(" "), ord("\t"), ord("-")]], kinds[ord("\n")] = SPACE, BREAK
    return kinds


@kernel
def _end_of_signs(text: np.ndarray, kinds: np.ndarray, sign: int) -> int:
    """Return where a word ends, given that its letters are followed by + or # at `sign`."""
    end = sign + 1
    while end < len(text) and text[sign] == PLUS and text[end] == PLUS:
        end += 1
    is_between_letters = end == sign + 1 and end < len(text) and kinds[text[end]] == LETTER
    return sign if is_between_letters else end


@kernel
def _number(
    text: np.ndarray, kinds: np.ndarray, table: np.ndarray, numbers: Ints, spans: Ints
) -> tuple[int, int]:
    """Write `numbers`, and where each word first stands. Returns how many there are of each."""
    length, count, end = 0, 0, 0
    while end < len(text):
        start, kind, digest = end, kinds[text[end]], 0
        if kind != LETTER:
            numbers[length] = kind
            length, end = length + (kind != SPACE), end + 1
            continue
        while end < len(text) and kinds[text[end]] == LETTER:
            digest = (digest + int(text[end])) * 0x01000193 & 0xFFFFFFFF
            end += 1
        if end < len(text) and (text[end] == PLUS or text[end] == SHARP):
            end = _end_of_signs(text, kinds, end)
        place = (digest ^ digest >> 15) & (len(table) - 1)
        while table[place] >= 0:  # look on through the hash table, until the word or a free place
            first, last = spans[table[place], 0], spans[table[place], 1]
            is_same = last - first == end - start
            for i in range(end - start if is_same else 0):
                is_same &= text[first + i] == text[start + i]
            if is_same:
                break
            place = (place + 1) & (len(table) - 1)
        if table[place] < 0:
            table[place], spans[count, 0], spans[count, 1] = count, start, end
            count += 1
        numbers[length] = table[place]
        length += 1
    return length, count
