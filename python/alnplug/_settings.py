"""Checking an Aligner's keywords, and turning them into the module's settings."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from typing import Any

from . import _core
from ._hit import Letters
from ._matrix import read_matrix

MODES = ("local", "global", "semiglobal", "extend")
FREE_ENDS = ("query_begin", "query_end", "target_begin", "target_end")
CIGAR, FIRST_FREE_END, TWO_PIECE = 1, 2, 1
SCORE_LIMIT = 1 << 29
PHRED_VALUES = 94


def whole(name: str, value: Any, least: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def cost(name: str, value: Any, most: int) -> int:
    if isinstance(value, (int, float)) and value < 0:
        raise ValueError(f"{name} is a cost, so give it without its sign, not as {value}")
    return whole(name, value, 0, most)


def _costs(name: str, value: Any) -> list[int]:
    """Of a deletion and of an insertion."""
    pair = value if isinstance(value, (tuple, list)) else (value, value)
    if len(pair) != 2:
        raise ValueError(f"{name} must be one number, or a deletion's and an insertion's")
    return [cost(name, each, 32767) for each in pair]


def _gaps(given: Mapping[str, Any]) -> tuple[int, ...]:
    has_second = given["gap_open2"] is not None
    if has_second != (given["gap_extend2"] is not None):
        raise ValueError("gap_open2 and gap_extend2 go together")
    names = ["gap_open", "gap_extend"] + ["gap_open2", "gap_extend2"] * has_second
    costs = [each for name in names for each in _costs(name, given[name])]
    return (TWO_PIECE * has_second, *costs, *[0] * (8 - len(costs)))


def _free_ends(mode: str, ends: str | Iterable[str]) -> int:
    flags = 0
    for end in ends.split(",") if isinstance(ends, str) else ends:
        name = str(end).strip().replace("-", "_")
        if name not in FREE_ENDS:
            raise ValueError(f"free_ends: {end!r} is not one of {', '.join(FREE_ENDS)}")
        flags |= FIRST_FREE_END << FREE_ENDS.index(name)
    if flags and mode not in ("global", "semiglobal"):
        raise ValueError("free_ends goes with the mode global or semiglobal")
    return flags


def _quality_tables(steps: Iterable[Any], match: int, mismatch: int) -> tuple[bytes, bytes]:
    scores: list[tuple[int, int]] = []
    for step in steps:
        if not isinstance(step, (tuple, list)) or len(step) != 3:
            raise ValueError(f"quality: {step!r} is not (phred, match, mismatch)")
        below = whole("a phred value of quality", step[0], len(scores) + 1, PHRED_VALUES)
        own = (
            whole("a match of quality", step[1], 0, 127),
            cost("a mismatch of quality", step[2], 127),
        )
        scores += [own] * (below - len(scores))
    scores += [(match, mismatch)] * (PHRED_VALUES - len(scores)) if scores else []
    return bytes(a for a, _ in scores), bytes(-b & 255 for _, b in scores)


class Settings:
    """The checked form of the keywords that decide an answer."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.mode: str = given["mode"]
        if self.mode not in MODES:
            raise ValueError(f"mode must be one of {', '.join(MODES)}, not {self.mode!r}")
        self.free_ends = _free_ends(self.mode, given["free_ends"])
        start = whole("initial_score", given["initial_score"], -SCORE_LIMIT, SCORE_LIMIT)
        zdrop, bonus = (whole(name, given[name], 0, SCORE_LIMIT) for name in ("zdrop", "end_bonus"))
        if self.mode != "extend" and (start or zdrop or bonus):
            raise ValueError("initial_score, zdrop and end_bonus go with the mode extend")
        self.band = -1 if given["band"] is None else whole("band", given["band"], 0, 1 << 30)
        match = whole("match", given["match"], 0, 127)
        mismatch = cost("mismatch", given["mismatch"], 127)
        ambiguous = whole("n_score", given["n_score"], -127, 127)
        tables = _quality_tables(given["quality"], match, mismatch)
        self.has_qualities = bool(tables[0])
        self.alphabet, scores = (
            ("", b"") if given["matrix"] is None else read_matrix(given["matrix"])
        )
        if self.has_qualities + bool(self.alphabet) + bool(given["iupac"]) > 1:
            raise ValueError("only one of matrix, quality and iupac can be given")
        if self.alphabet and (match, mismatch, ambiguous) != (1, 4, -1):
            raise ValueError("matrix replaces match, mismatch and n_score")
        self.is_protein = bool(self.alphabet) and not _core.is_nucleotide(self.alphabet)
        flags = self.free_ends | (0 if given["score_only"] else CIGAR)
        self.core, sets, complements = _core.settings(
            (MODES.index(self.mode), flags, zdrop, bonus),
            (self.band, start),
            (match, -mismatch, ambiguous),
            _gaps(given),
            (self.alphabet, scores, bool(given["iupac"])),
            tables,
        )
        self.letters = Letters(sets, complements, self.is_protein)
