"""Dice not yet rolled."""

from bisect import bisect
from collections import Counter
from functools import cached_property, lru_cache
from itertools import accumulate, chain, repeat
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.die import LETTERS, Dice, Die, ordered
from splitdice.dice.faces import Face
from splitdice.text import counted, listed


class Group(Struct, frozen=True, omit_defaults=True):
    """Some dice that are all alike."""

    name: str
    count: int
    faces: tuple[int | Face, ...]
    explode: int = 0
    """How many times a top face is rolled again and added."""
    colour: str = ""
    letter: str = ""
    ways: tuple[int, ...] = ()
    """How often each face comes up, if they are not all as likely. Such a die never explodes."""
    cards: bool = False
    """Whether a screen draws them as cards. Only a view's own `groups` say."""

    @property
    def weights(self) -> dict[int, int]:
        """Each value that one die can come to, explosions included, and how often. Lowest first.

        >>> Group("plain", 1, numbered(2), explode=1).weights
        {1: 2, 3: 1, 4: 1}
        """
        return _weights(self.faces, self.explode, self.ways)

    @property
    def die_name(self) -> str:
        """`d8`, or nothing for a die with faces of its own."""
        is_usual = self.faces == numbered(len(self.faces)) and not self.ways
        return f"d{len(self.faces)}" if is_usual else ""

    def roll_one(self, generator: Random) -> Die:
        if self.ways:
            ends = list(accumulate(self.ways))
            return Die(self.name, self.faces[bisect(ends, generator.randrange(ends[-1]))])
        value = face = self.faces[generator.randint(1, len(self.faces)) - 1]
        for _ in range(self.explode):
            if face != max(self.faces):
                break
            face = self.faces[generator.randint(1, len(self.faces)) - 1]
            value += face
        return Die(self.name, value)


class Deck(Struct, frozen=True):
    """Cards that some groups draw, with none put back between them."""

    hand: str
    label: str
    groups: tuple[str, ...]
    cards: tuple[int, ...]
    is_renewed: bool = False
    """Whether it had too few, and so has gone back to its start."""
    guesses: tuple[int, ...] = ()
    """If whoever draws may not know what is left in it, all that it might hold."""


class Pool(Struct, frozen=True, cache_hash=True, dict=True):
    """
    >>> print(split_pool(blue=2, red=1))
    2 blue and 1 red die
    """

    groups: tuple[Group, ...]
    decks: tuple[Deck, ...] = ()
    """What some groups are drawn from. A deck may be a secret, where a group never is."""
    lying: Dice = ()
    """Dice on the table whose faces their group may not have."""

    @cached_property
    def marks(self) -> tuple[Face, ...]:
        """Every face with a label that a roll of it can show."""
        each = (*(g.faces for g in self.groups), *(deck.cards for deck in self.decks))
        faces = (*chain(*each), *(die.face for die in self.lying))
        return tuple(dict.fromkeys(face for face in faces if isinstance(face, Face)))

    @cached_property
    def counts(self) -> dict[str, int]:
        """It is shared, so copy it before changing it."""
        return {group.name: group.count for group in self.groups}

    @cached_property
    def size(self) -> int:
        return sum(group.count for group in self.groups)

    @cached_property
    def sides(self) -> int:
        """The most faces on any of its dice."""
        return max((len(group.faces) for group in self.groups), default=0)

    def with_counts(self, counts: dict[str, int]) -> "Pool":
        """The same kinds of dice in other numbers. A group that is left out has none."""
        groups = tuple(replace(g, count=counts.get(g.name, 0)) for g in self.groups)
        return Pool(groups, self.decks, self.lying)

    def showing(self, dice: Dice) -> "Pool":
        """The pool, able to read the labels of these dice wherever they came from."""
        return replace(self, lying=dice) if self.decks or self.lying else self

    def holding(self, dice: Dice) -> "Pool":
        """The pool that `dice` would be a roll of."""
        return self.with_counts(Counter(die.colour for die in dice))

    def less(self, dice: Dice) -> "Pool":
        """What is still to be rolled when `dice` stay on the table."""
        staying = [die.colour for die in dice]
        return self.with_counts({g: max(0, n - staying.count(g)) for g, n in self.counts.items()})

    def drawing(self, deck: Deck) -> list[str]:
        """The group of each card that is drawn from a deck."""
        return [group for group in deck.groups for _ in range(self.counts[group])]

    def roll(self, generator: Random) -> Dice:
        # By name, so that a seed gives the same dice however a file orders its groups.
        groups = sorted(self.rolled_groups, key=lambda group: group.name)
        dice = [group.roll_one(generator) for group in groups for _ in range(group.count)]
        for deck in self.decks:
            places = self.drawing(deck)
            dice += map(Die, places, generator.sample(deck.cards, len(places)))
        return ordered(dice)

    @cached_property
    def rolled_groups(self) -> tuple[Group, ...]:
        """Those that are not drawn."""
        drawn = {group for deck in self.decks for group in deck.groups}
        return tuple(group for group in self.groups if group.name not in drawn)

    @property
    def verb(self) -> str:
        is_drawn = self.decks and not any(group.count for group in self.rolled_groups)
        return "draw" if is_drawn else "roll"

    def __str__(self) -> str:
        return self._words

    @cached_property
    def _words(self) -> str:
        groups = [group for group in self.rolled_groups if group.count]
        if draws := [f"{n} from {d.label}" for d in self.decks if (n := len(self.drawing(d)))]:
            return listed([*[Pool(self.rolled_groups)][: len(groups)], *draws])
        if not groups:
            return "no dice"
        if all(g.die_name == "d6" or LETTERS.get(g.name) for g in groups):
            if [group.name for group in groups] in (["die"], ["dice"]):
                return counted(self.size, "die", "dice")
            parts = [f"{group.count} {group.name}" for group in groups]
            return f"{listed(parts)} {'die' if groups[-1].count == 1 else 'dice'}"
        return listed(map(_with_size, groups))


def numbered(sides: int) -> tuple[int, ...]:
    return tuple(range(1, sides + 1))


def split_pool(blue: int = 0, red: int = 0, plain: int = 0, sides: int = 6) -> Pool:
    """Blue and red dice, or else plain ones."""
    counts = {"plain": plain} if plain else {"blue": blue, "red": red}
    return Pool(
        tuple(
            Group(name, count, numbered(sides), 0, "" if plain else name, LETTERS[name])
            for name, count in counts.items()
        )
    )


def _with_size(group: Group) -> str:
    die = group.die_name or ("die" if group.count == 1 else "dice")
    return (
        f"{group.count} {die}"
        if group.name in (die, "die", "dice")
        else f"{group.count} {group.name} {die}"
    )


@lru_cache(maxsize=256)
def _weights(faces: tuple[int, ...], explode: int, ways: tuple[int, ...]) -> dict[int, int]:
    weights, top = dict.fromkeys(faces, 0), max(faces)
    for face, often in zip(faces, ways or repeat(1), strict=False):
        weights[face] += often
    for _ in range(explode):
        rest, weights = weights, Counter[int]()
        for face in faces:
            if face == top:
                weights.update({face + more: weight for more, weight in rest.items()})
            else:
                weights[face] += sum(rest.values())
    return dict(sorted(weights.items()))
