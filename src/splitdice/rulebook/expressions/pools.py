"""What the larger functions of dice work out."""

from collections import Counter
from functools import lru_cache
from typing import TypeAlias

from splitdice.dice.faces import Face

Faces: TypeAlias = tuple[int, ...]


def showing(faces: Faces, *ends: int) -> Faces:
    low, high = ends[0], ends[-1]
    return tuple([face for face in faces if low <= face <= high])


def less(faces: Faces, taken: Faces) -> Faces:
    left = list(faces)
    for face in taken:
        if face in left:
            left.remove(face)
    return tuple(left)


def symbols(faces: Faces, symbol: str) -> int:
    return sum(dict(face.symbols).get(symbol, 0) for face in faces if isinstance(face, Face))


def best_set(faces: Faces, place: int = 1) -> tuple[int, int]:
    """The width and height of a set of two or more, the widest first and then the highest.

    >>> best_set((2, 2, 2, 9, 9, 5)), best_set((2, 2, 2, 9, 9, 5), 2), best_set((1, 5))
    ((3, 2), (2, 9), (0, 0))
    """
    counts = Counter(map(int, faces))
    sets = sorted(((width, height) for height, width in counts.items() if width > 1), reverse=True)
    return sets[place - 1] if 1 <= place <= len(sets) else (0, 0)


def compare(ours: Faces, theirs: Faces) -> int:
    """
    >>> compare((9, 4), (9, 3, 3)), compare((9,), (9, 1)), compare((2, 5), (5, 2))
    (1, -1, 0)
    """
    one, other = (sorted(map(int, faces), reverse=True) for faces in (ours, theirs))
    return (one > other) - (one < other)


def groups(faces: Faces, goal: int) -> int:
    """The most groups that each add up to `goal` or more, with no die in two.

    >>> groups((1, 4, 5, 5, 6, 9, 10), 10), groups((9, 9, 9), 10)
    (4, 1)
    """
    if goal <= 0:
        return len(faces)
    short = tuple(sorted(int(face) for face in faces if 0 < int(face) < goal))
    return sum(face >= goal for face in faces) + _grouped(short, goal)[0]


@lru_cache(maxsize=50_000)
def _grouped(faces: Faces, goal: int) -> tuple[int, int]:
    """The most full groups, and then the most toward the next, over every order of the dice."""
    best = 0, 0
    for place, face in enumerate(faces):
        if not place or face != faces[place - 1]:
            full, begun = _grouped(faces[:place] + faces[place + 1 :], goal)
            best = max(best, (full + 1, 0) if begun + face >= goal else (full, begun + face))
    return best
