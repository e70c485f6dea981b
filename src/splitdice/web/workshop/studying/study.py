"""What a draft does: the charts and figures of one roll and of whole stories, and the findings."""

from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from splitdice.analysis.design.findings import findings
from splitdice.analysis.odds import move_odds
from splitdice.analysis.roll.playing import parse_playing
from splitdice.analysis.solver import solo
from splitdice.analysis.solver.lengths import Lengths
from splitdice.dice.notation.grammar import read_formula
from splitdice.errors import LimitError, SplitdiceError
from splitdice.games.catalogue import hidden_mistakes, load_rules
from splitdice.mechanics.tracking import track_label
from splitdice.reports.charts import Chart
from splitdice.reports.results.best import policy_report
from splitdice.reports.results.odds import odds_report
from splitdice.reports.results.report import Figure, Report
from splitdice.reports.results.stories import arc_report
from splitdice.reports.wording import move_in_words
from splitdice.rulebook.aims import ending_names
from splitdice.rulebook.moves import Input
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.shorthand import notation_rules
from splitdice.service.sent_rules import house_rules
from splitdice.text import quoted
from splitdice.web.workshop.messages.common import Choice
from splitdice.web.workshop.messages.studies import (
    Check,
    Inquiry,
    Notation,
    NotationOdds,
    OpenInput,
    Remark,
    Study,
)
from splitdice.web.workshop.studying import comparing
from splitdice.web.workshop.studying.questions import (
    Question,
    aims,
    best_play,
    may_be_for_two,
    moves_gone,
    questions,
    strategies,
    usual_story,
)

# Each part is cached, since the pinned rules come again with every edit, and picking another
# move, strategy or aim leaves most parts as they were.
_cached = lru_cache(maxsize=16)
_rules = _cached(house_rules)


class _Part(NamedTuple):
    """The report of one question about one version of the rules, or why it has none."""

    report: Report = Report("", {}, ())
    gaps: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    lengths: Lengths | None = None


class _Version(NamedTuple):
    roll: _Part = _Part()
    stories: _Part = _Part()
    best: _Part = _Part()

    @property
    def charts(self) -> dict[str, Chart]:
        return {chart.id: chart for part in self for chart in part.report.charts}

    @property
    def figures(self) -> list[Figure]:
        return [figure for part in self for figure in part.report.headlines]

    @property
    def gaps(self) -> list[str]:
        return [gap for part in self for gap in part.gaps]


def study(inquiry: Inquiry) -> Study:
    rules = _rules(inquiry.rules)
    roll, story = questions(rules, inquiry)
    on_offer = aims(rules, story.players) if story.is_solvable(rules) else {}
    aim = inquiry.aim if inquiry.aim in on_offer else story.aim or next(iter(on_offer), "")
    now, before = _version(inquiry.rules, roll, story, aim), _Version()
    if inquiry.pinned is not None:
        before = _pinned(inquiry.pinned, roll, story, aim)
    charts, pinned = now.charts, before.charts
    if now.stories.lengths and before.stories.lengths and "lengths" in charts.keys() & pinned:
        shared = comparing.shared_bars(now.stories.lengths, before.stories.lengths)
        for own, bars in zip((charts, pinned), shared, strict=True):
            own["lengths"] = replace(own["lengths"], bars=bars)
    move, moves = rules.move(roll.moves[0]), [rules.move(n) for n in (*roll.moves, *story.moves)]
    measures = {"rolls": "Story length"} if on_offer else {}
    measures |= {"success": "Success"} if move.can_succeed else {}
    measures |= {
        key: text[0].upper() + text[1:]
        for key, text in on_offer.items()
        if key.startswith("ending:")
    }
    gaps = [f"{quoted(n)} is no move, so stories leave it out." for n in moves_gone(rules, inquiry)]
    gaps += [*now.gaps, *(f"Pinned rules: {gap}" for gap in before.gaps if gap not in now.gaps)]
    return Study(
        strategy=roll.strategy,
        strategies=_choices(strategies(rules)),
        aim=aim,
        aims=_choices(on_offer),
        figures=tuple(comparing.beside_pinned(one, before.figures) for one in now.figures),
        exhibits=tuple(comparing.exhibit(one, pinned.get(name)) for name, one in charts.items()),
        gaps=tuple(gaps),
        move=move.name,
        moves=_choices({name: one.title for name, one in rules.moves.items()}),
        words=(*move_in_words(rules, move), *now.roll.words),
        best_play=now.best.words,
        inputs=tuple({one.name: _open(rules, one) for m in moves for one in m.inputs}.values()),
        usual_story=usual_story(rules, story),
        players=story.players if may_be_for_two(rules) else 0,
        has_reroll=any(move.reroll for move in moves),
        measures=_choices(measures),
        settings=tuple(rules.settings),
    )


def check(wish: Check) -> tuple[Remark, ...]:
    return _remarks(wish.rules)


def notation_odds(wish: Notation) -> NotationOdds:
    """Red and blue dice that name no keep are a split roll, as in the first game."""
    formula = read_formula(wish.dice)
    is_split = all(term.is_coloured for term in formula.terms) and formula.pool.size > 1
    if is_split and (formula.keep == 2 or not any(t.counting.trims for t in formula.terms)):
        playing = parse_playing(load_rules("classic"), pool=wish.dice)
    else:
        playing = parse_playing(notation_rules(wish.dice))
    report = odds_report(odds := move_odds(playing))
    exhibits = tuple(map(comparing.exhibit, report.charts))
    return NotationOdds(tuple(report.headlines), exhibits, odds.read_as)


def _choices(texts: dict[str, str]) -> tuple[Choice, ...]:
    return tuple(Choice(*entry) for entry in texts.items())


def _open(rules: Rules, one: Input) -> OpenInput:
    tracks = {track: track_label(rules, track) for track in one.tracks}
    return OpenInput(one.name, one.label, _choices(tracks))


def _version(source: str, roll: Question, story: Question, aim: str) -> _Version:
    stories = _stories(source, story)
    best = _best_play(source, story, aim) if stories.lengths else _Part()
    return _Version(_roll(source, roll), stories, best)


def _pinned(source: str, roll: Question, story: Question, aim: str) -> _Version:
    try:
        return _version(source, roll, story, aim)
    except SplitdiceError as error:
        return _Version(_Part(gaps=(f"They cannot be played like this. {error}",)))


@_cached
def _remarks(source: str) -> tuple[Remark, ...]:
    rules = _rules(source)
    mistakes = (Remark("mistake", str(error)) for error in hidden_mistakes(rules))
    return *mistakes, *(Remark(one.kind, one.text) for one in findings(rules))


@_cached
def _roll(source: str, question: Question) -> _Part:
    rules = _rules(source)
    try:
        report = odds_report(odds := move_odds(question.playing(rules)))
    except LimitError as error:
        return _too_big("one roll", error)
    means = [f"{float(n):+.2f} {track_label(rules, t)}" for t, n in odds.changes.items() if n]
    drift = (f"On average, from the start: {', '.join(means)}.",) if means else ()
    said = question.said(rules) if report.about["Strategy"] else {}
    return _Part(replace(report, about={**report.about, **said}), words=drift)


@_cached
def _stories(source: str, question: Question) -> _Part:
    rules, aim = solo.alone(_rules(source)), question.aim
    if not ending_names(rules):
        return _Part(gaps=("No track has an ending, so only one roll is charted.",))
    if not question.is_solvable(rules):
        gap = "More than the rolls decides these stories, so only one roll is charted."
        return _Part(gaps=(gap,))
    try:
        arc = best_play(source, question._replace(aim=""), aim).arc if aim else question.arc(rules)
        report = arc_report(arc, {"players": question.players, **question.how})
    except LimitError as error:
        return _too_big("whole stories", error)
    return _Part(
        replace(report, about={**report.about, **question.said(rules)}), lengths=arc.lengths
    )


@_cached
def _best_play(source: str, question: Question, aim: str) -> _Part:
    rules = solo.alone(_rules(source))
    if aim not in aims(rules, question.players):
        return _Part()
    try:
        best = best_play(source, question._replace(aim=""), aim)
        report = policy_report(best, {"players": question.players})
    except LimitError as error:
        return _too_big("best play", error)
    told = (one for one in report.sections if isinstance(one, list))
    return _Part(report, words=tuple(line for one in told for line in one))


def _too_big(what: str, error: LimitError) -> _Part:
    return _Part(gaps=(f"Too big to chart {what}. {error}",))
