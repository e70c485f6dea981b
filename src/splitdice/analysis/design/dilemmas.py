"""Findings about choices that are no dilemma: one answer is always right, or a reroll is free."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial

from msgspec.structs import replace

from splitdice.analysis.design.bands import applies
from splitdice.analysis.design.finding import Finding, of_move
from splitdice.analysis.design.survey import Offer, band_expressions, bearing_on, effect_expressions
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.tracking import combined, effect_text, track_label
from splitdice.rulebook.expressions.tree import name as named
from splitdice.rulebook.moves import Effect, Move
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes
from splitdice.text import listed, quoted

_READINGS_OF_AN_EFFECT = 400
_MOST_ALTERNATIVES = 30


class Tastes:
    """Which way a player wants each track, where the rules show it.

    What only success brings is wanted, and what only failure brings is not. Failing that, a track
    that starts full, or that ends a story by running out, is wanted high. A force, or a track
    with an ending on both sides, is the player's own affair.
    """

    def __init__(self, rules: Rules, offers: Collection[Offer]) -> None:
        self._rules, self._offers = rules, offers

    def is_open(self, name: str) -> bool:
        track = self._rules.tracks[name]
        return track.colour is not None or len(track.endings) == 2

    @cached_property
    def signs(self) -> dict[str, int]:
        """1 for each track that is wanted high, and -1 for each that is wanted low."""
        votes: dict[str, set[int]] = {}
        for offer in (offer for offer in self._offers if offer.now.move.can_succeed):
            for _, _, reading in offer.seen:
                for name, change in (c for one in reading.alternatives for c in one.items()):
                    votes.setdefault(name, set()).add(1 if (change > 0) == reading.success else -1)
        signs = {}
        for name, track in self._rules.tracks.items():
            if self.is_open(name):
                continue
            if track.start == track.max:
                signs[name] = 1
            elif len(votes.get(name, ())) == 1:
                (signs[name],) = votes[name]
            elif track.at_min:
                signs[name] = 1
        return signs

    def no_worse(self, one: Changes, other: Changes) -> bool:
        return one == other or all(
            self.signs.get(name, 0) * gain > 0 for name, gain in combined(one, other, -1).items()
        )

    def reads_no_worse(self, move: Move, one: Reading, other: Reading) -> bool:
        """What a lean or an effect adds to the story is a matter of taste."""
        if one.success < other.success or (move.leans and one.lean != other.lean):
            return False
        if one.alternatives == other.alternatives:
            return one.texts == other.texts
        return all(
            any(self.no_worse(own, rival) for own in one.alternatives)
            for rival in other.alternatives
        )

    def supposing(self, tracks: Iterable[str]) -> str:
        wishes = [
            f"{track_label(self._rules, name)} {'high' if self.signs[name] > 0 else 'low'}"
            for name in dict.fromkeys(tracks)
            if name in self.signs
        ]
        return f" for a player who wants {listed(wishes)}" if wishes else ""


def of_choices(
    rules: Rules, move: Move, offers: Sequence[Offer], tastes: Tastes
) -> Iterator[Finding]:
    """`offers` are all that the move makes in play, or none if there were too many to list."""
    for key, text in (
        *_keeps_and_slots(move, offers, tastes),
        *_alternatives(rules, move, offers, tastes),
        *_free_inputs(move),
    ):
        yield of_move(rules, move, "choice", key if rules.format > 1 else "score", text)
    if _rerolls_freely(move, offers, tastes):
        text = (
            "The reroll costs nothing, so a player takes it whenever the dice disappoint. To make "
            'it a dilemma, add an effect with if = "rerolls > 0".'
        )
        yield of_move(rules, move, "reroll", "reroll", text)


def _keeps_and_slots(
    move: Move, offers: Sequence[Offer], tastes: Tastes
) -> Iterator[tuple[str, str]]:
    def always_right(liking: Callable[[Reading], int]) -> bool:
        choices = 0
        for offer in offers:
            for menu in (m for m in offer.menus | offer.later_menus if len(m) > 1):
                readings, choices = [offer.seen[n].reading for n in menu], choices + 1
                most = max(map(liking, readings))
                if not any(
                    all(tastes.reads_no_worse(move, one, other) for other in readings)
                    for one in readings
                    if liking(one) == most
                ):
                    return False
        return choices > 0

    who = tastes.supposing(move.tracks_changed)
    # With more slots than two, the rest of the dice can still pose a dilemma.
    for place, slot in enumerate(move.slots if len(move.slots) <= 2 else ()):
        if always_right(partial(_face_on, place)):
            text = f"Placing has only one good answer{who}: the highest die belongs on {slot}."
            yield "slots", text
            return
    # A keep between the two forces says something, even where it moves no track.
    forces = {"red", "blue"} <= {group.name for group in move.groups} and not move.effects
    if move.keep and not (move.slots or move.lookup or forces):
        for word, sign in (("highest", 1), ("lowest", -1)):
            if always_right(partial(_signed_total, sign)):
                fix = f"Give it a price, or leave out keep and use {word}(D, N) in the total."
                yield "keep", f"The keep has only one good answer{who}: the {word} total. {fix}"
                return


def _face_on(place: int, reading: Reading) -> int:
    return reading.placed[place] or 0


def _signed_total(sign: int, reading: Reading) -> int:
    return sign * reading.total


def _alternatives(
    rules: Rules, move: Move, offers: Sequence[Offer], tastes: Tastes
) -> Iterator[tuple[str, str]]:
    written = [effect for effect in move.effects if effect.lean is None]
    for effect in (e for e in move.effects if 1 < len(e.ways) <= _MOST_ALTERNATIVES):
        choices = _choices_of(move, effect, offers)
        if not choices:
            continue
        key = f"score.{effect.lean}" if effect.lean else "effects"
        where = f"a {effect.lean}" if effect.lean else f"effect {written.index(effect) + 1}"
        opening = f"The choice in {where} has only one good answer"
        differing = {t for ways in choices for way in ways for t in combined(way, ways[0], -1)}
        right = [
            place
            for place in range(len(effect.ways))
            if all(tastes.no_worse(ways[place], way) for ways in choices for way in ways)
        ]
        if not differing:
            yield key, f"The choice in {where} is none: its answers all do the same."
        elif right:
            answer, who = (
                effect_text(rules, choices[0][right[0]]),
                tastes.supposing(sorted(differing)),
            )
            yield key, f"{opening}{who}: {answer}."
        elif len(differing) == 1 and not tastes.is_open(track := differing.pop()):
            yield key, f"{opening}, since its answers differ only in {track_label(rules, track)}."


def _choices_of(move: Move, effect: Effect, offers: Sequence[Offer]) -> list[tuple[Changes, ...]]:
    """The answers that one effect offers, wherever it applies."""
    alone = replace(move, effects=(effect,))
    amounts = [amount for way in effect.ways for _, amount in way]
    seen = (one for offer in offers for one in offer.seen if applies(effect, one.reading))
    cases = {tuple(amount.run(one.reading.scope) for amount in amounts): one for one in seen}
    if len(cases) > _READINGS_OF_AN_EFFECT:
        return []
    return [
        replace(now, move=alone).read(dice, reading.keep, reading.placed).alternatives
        for now, dice, reading in cases.values()
    ]


def _free_inputs(move: Move) -> Iterator[tuple[str, str]]:
    """An input is paid for if an effect or a band reads it, or if effects read the dice."""
    leaves = (part for expr in effect_expressions(move) for part in expr.parts() if not part.args)
    results = (named("success"), named("band", "word"), named("total"))
    priced = bearing_on(move, [leaf for leaf in leaves if leaf not in results], dice=False)
    if priced & {"kept", "left", "lean"} or any(effect.lean for effect in move.effects):
        return
    priced |= {name for part in band_expressions(move) for name in part.names}
    for one in move.inputs:
        if one.chosen and f"input.{one.name}" not in priced:
            yield (
                f"inputs.{one.name}",
                f"The choice of {quoted(one.label)} has only one good answer, since nothing is "
                f"paid for it. Add an effect that reads {one.name}.",
            )


def _rerolls_freely(move: Move, offers: Sequence[Offer], tastes: Tastes) -> bool:
    """Whether the same dice are rolled again, and are never read as worse for that."""
    if move.reroll is None or (offers and not any(offer.later_menus for offer in offers)):
        return False
    if not any(
        "rerolls" in expr.names for expr in (*move.reading_expressions(), move.keep) if expr
    ):
        return "rerolls" not in move.pool_reads
    for offer in offers:
        for now, dice, reading in (seen for seen in offer.seen if seen.now.rerolls):
            if now.pool != offer.now.pool or offer.now.keep_count(len(dice)) != len(reading.keep):
                return False
            first = offer.now.read(dice, reading.keep, reading.placed)
            alike = (reading.total, reading.band) == (first.total, first.band)
            if not (alike and tastes.reads_no_worse(move, reading, first)):
                return False
    return bool(offers)
