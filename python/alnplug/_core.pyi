from collections.abc import Callable
from typing import Any

class Session: ...
class Settings: ...
class Part: ...

class Task:
    """Work on a part. One that is dropped while it runs goes on, and a later task frees it."""

# Rows or scores, CIGAR words, and the session's new notes, each after a digit for its level.
_Answer = tuple[bytes, bytes, str | None]

def open(plugin: str | None, options: str | None, fallback: bool, /) -> Session: ...
def describe(session: Session, /) -> tuple[str, str, bool, str | None]:
    """The plugin, its devices, whether those are GPUs, and notes."""

def settings(
    params: tuple[int, int, int, int],
    limits: tuple[int, int],
    scores: tuple[int, int, int],
    gaps: tuple[int, ...],
    matrix: tuple[str, bytes, bool],
    quality: tuple[bytes, bytes],
    /,
) -> tuple[Settings, bytes, bytes]:
    """Also gives the letters' sets, and their complements."""

def blosum62() -> tuple[str, bytes]: ...
def is_nucleotide(alphabet: str, /) -> bool: ...
def gather(
    given: tuple[list[Any] | None, ...],
    kept: tuple[list[Any], ...],
    begin: int,
    most: int,
    most_cells: float,
    width: float,
    convert: Callable[[object, str, int], bytes],
    /,
) -> tuple[Part, int, float]:
    """A part of the queries, targets and qualities, with its count and its cells.

    Its items go to their places in `kept`, as str or bytes. An empty list first gets room.
    """

def load(session: Session, settings: Settings, targets: Part, /) -> None:
    """Once for a part. The targets stay on the device for as long as it lives."""

def rows(count: int, /) -> bytearray:
    """Room for so many rows, which is not cleared."""

def pairs(
    session: Session,
    settings: Settings,
    part: Part,
    same: Part,
    min_score: int,
    rows: bytearray | None = None,
    /,
) -> Task:
    """With `rows`, the part's rows go to their place in it, and not to the answer."""

def scores(session: Session, settings: Settings, part: Part, targets: Part, /) -> Task: ...
def search(
    session: Session,
    settings: Settings,
    part: Part,
    targets: Part,
    min_score: int,
    rows: None,
    top: int,
    strands: int,
    all_sites: bool,
    /,
) -> Task: ...
def perform(task: Task, /) -> _Answer:
    """Does a task on this thread. start() gives it a thread of its own instead."""

def start(task: Task, /) -> None: ...
def wait(task: Task, seconds: float, /) -> _Answer | None:
    """Gives a started task's answer, once. None means that the time is up, or a signal came."""

def cigars(rows: bytes, words: bytes, /) -> list[str]: ...
