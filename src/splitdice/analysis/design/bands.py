"""Findings about parts of a move that never come up, and totals that mean nothing."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, pairwise

from splitdice.analysis.design.finding import Finding, of_move
from splitdice.analysis.design.survey import Offer, Survey, bearing_on, effect_expressions
from splitdice.analysis.roll.options import Candidate
from splitdice.errors import LimitError
from splitdice.mechanics.inputs import Setting
from splitdice.mechanics.reading import Reading, band_for
from splitdice.mechanics.tracking import position_text
from splitdice.rulebook.expressions.tree import name as named
from splitdice.rulebook.moves import Band, Effect, Move
from splitdice.rulebook.naming import vocabulary_of
from splitdice.rulebook.rules import Rules
from splitdice.text import listed, quoted

_GAPS_LISTED = 10


class Sightings:
    """The `bands`, `effects` and `reroll` of a move that have yet to come up, and the totals or
    hits that have."""

    def __init__(self, move: Move) -> None:
        # Side play brings dice and effects that no search of the move meets.
        plain = not move.has_side_play
        self.bands, self.effects = list(move.bands), list(enumerate(move.effects)) * plain
        self.reroll = plain and move.reroll is not None
        self._bands_seen: set[Band | None] = set()
        self.measures: set[int] = set()
        self.unbanded: set[int] = set()
        self._offers: set[Offer] = set()

    @property
    def lacking(self) -> bool:
        return bool(self.bands or self.effects or self.reroll)

    def add(self, offer: Offer, survey: Survey) -> None:
        if offer in self._offers:
            return
        self._offers.add(offer)
        readings = [seen.reading for seen in offer.seen] or self._counted(offer, survey)
        for band in {reading.band for reading in readings} - self._bands_seen:
            self._bands_seen.add(band)
            if band:
                self.bands.remove(band)
        self.effects = [(n, e) for n, e in self.effects if not any(applies(e, r) for r in readings)]
        self.reroll &= not offer.later_menus
        self.measures |= {measure(reading) for reading in readings}
        self.unbanded |= {measure(reading) for reading in readings if reading.band is None}

    def _counted(self, offer: Offer, survey: Survey) -> list[Reading]:
        """One reading of each kind that is looked for, where the rolls were too many to list."""
        move, effects = survey.move, [effect for _, effect in self.effects]
        if move.reroll or not move.is_one_roll:
            raise LimitError
        examples: dict[object, Reading] = {}

        def kind(option: Candidate) -> object:
            reading = option.resolution.reading
            key = reading.band, measure(reading), *(applies(one, reading) for one in effects)
            examples.setdefault(key, reading)
            return key

        leans = ["lean"] if any(effect.lean for effect in effects) else []
        reads = ["band", "hits" if move.hit else "total", *(e.test for e in effects), *leans]
        return [examples[key] for key in set().union(*survey.counted(offer.now, kind, reads))]


def applies(effect: Effect, reading: Reading) -> bool:
    return effect.lean in (None, reading.lean) and bool(effect.test.run(reading.scope))


def measure(reading: Reading) -> int:
    return reading.total if reading.hits is None else reading.hits


def of_parts(survey: Survey, settings: Sequence[Setting], *, all_states: bool) -> Iterator[Finding]:
    """Look in each of `settings`, with every value of the inputs, until each part has come up."""
    rules, move = survey.rules, survey.move
    sightings, searched = Sightings(move), False
    bearing = bearing_on(move, [named("band", "word"), *effect_expressions(move)])
    varied = [one for one in move.inputs if f"input.{one.name}" in bearing]
    with suppress(LimitError):
        for offer in chain(survey.listed, *(survey.offers(one, varied) for one in settings)):
            sightings.add(offer, survey)
            if not sightings.lacking:
                break
        searched = bool(sightings.measures) and (all_states or not sightings.lacking)
    if searched:
        yield from _never_seen(rules, move, sightings)
    elif move.is_one_roll and all(_is_plain(band) for band in move.bands):
        yield from _by_bounds(rules, move, sightings)
        return
    elif sightings.bands:
        text = f"It is too big to search for {listed(quoted(b.name) for b in sightings.bands)}."
        yield of_move(
            rules, move, "skipped", "bands", f"Not every band was seen to come up. {text}"
        )
    if move.bands and sightings.unbanded:
        yield _gaps(rules, move, _runs(sightings.unbanded))


def _never_seen(rules: Rules, move: Move, sightings: Sightings) -> Iterator[Finding]:
    changed = {track for one in rules.moves.values() for track in one.tracks_changed}
    stats = {name: rules.tracks[name].start for name in move.tracks_read if name not in changed}
    caveat = f", with {position_text(rules, stats)}" if stats else ""
    low, high = min(sightings.measures), max(sightings.measures)
    for band in sightings.bands:
        yield _missing_band(rules, move, band, low, high, caveat)
    written = [n for n, effect in enumerate(move.effects) if effect.lean is None]
    for place, effect in sightings.effects:
        if effect.lean:
            text = f"The lean {effect.lean} is scored, but never comes up on these dice."
            yield of_move(rules, move, "unused", f"score.{effect.lean}", text)
        elif rules.format > 1:
            text = f"Effect {written.index(place) + 1} never applies: its if never holds{caveat}."
            yield of_move(rules, move, "unused", "effects", text)
    if sightings.reroll:
        text = f"The reroll is never offered{caveat}. Check its times, if and hold."
        yield of_move(rules, move, "unused", "reroll", text)


def _by_bounds(rules: Rules, move: Move, sightings: Sightings) -> Iterator[Finding]:
    """What the bounds on the total show, for a move with too many rolls to list."""
    names = vocabulary_of(move, rules.values, rules.tracks, "after")
    low, high, *_ = names.span(named("hits" if move.hit else "total"))
    edges = {b.low.fixed for b in move.bands if b.low}
    edges |= {(b.high.fixed or 0) + 1 for b in move.bands if b.high}
    cuts = sorted({low, high + 1, *(n for n in edges if n is not None and low < n <= high)})
    runs = {(first, stop - 1): band_for(move, first, {}) for first, stop in pairwise(cuts)}
    for band in sightings.bands:
        if not any(band is found for found in runs.values()):
            yield _missing_band(rules, move, band, low, high)
    gaps = [run for run, band in runs.items() if band is None]
    if move.bands and gaps:
        yield _gaps(rules, move, gaps)


def _is_plain(band: Band) -> bool:
    return not any(part.names for part in (band.low, band.high, band.test) if part)


def _missing_band(
    rules: Rules, move: Move, band: Band, low: int, high: int, caveat: str = ""
) -> Finding:
    least, most = (end.fixed if end else None for end in (band.low, band.high))
    if (least is not None and least > high) or (most is not None and most < low):
        why = f"{_measured(move)} run from {low} to {high}"
    elif band.test:
        why = "its if never holds, or an earlier band fits whenever it does"
    else:
        why = "no roll fits it without fitting an earlier band"
    text = f"The band {quoted(band.name)} never comes up: {why}{caveat}."
    return of_move(rules, move, "band", "bands", text)


def _gaps(rules: Rules, move: Move, runs: Sequence[tuple[int, int]]) -> Finding:
    spans = [f"{low} to {high}" if low < high else str(low) for low, high in runs[:_GAPS_LISTED]]
    spans += ["more"] if len(runs) > _GAPS_LISTED else []
    opening = "No band holds" if all(map(_is_plain, move.bands)) else "No band always holds"
    text = f"{opening} these {_measured(move)}: {listed(spans)}."
    return of_move(rules, move, "band", "bands", text)


def _runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for number in sorted(numbers):
        first = runs.pop()[0] if runs and runs[-1][1] == number - 1 else number
        runs.append((first, number))
    return runs


def _measured(move: Move) -> str:
    return "hits" if move.hit else "totals"
