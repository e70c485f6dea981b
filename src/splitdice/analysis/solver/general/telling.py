"""Solved play in sentences and as a map: what the first seat does where, in most of its stories."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from itertools import islice
from math import isinf
from typing import Any, NamedTuple

import numpy as np

from splitdice.analysis.solver.general.board import Marks
from splitdice.analysis.solver.general.forms import SUCCEEDED, Form, Topic, Way
from splitdice.analysis.solver.general.paths import Ints
from splitdice.analysis.solver.general.solution import Solution, UnreachedError
from splitdice.analysis.solver.general.valuing import TIE
from splitdice.analysis.solver.policies.policy import MapAxis, PolicyMap, Preference
from splitdice.analysis.solver.policies.regions import (
    NO_CHOICE,
    NO_DIFFERENCE,
    UNREACHED,
    haunt,
    regions,
    said,
    sample,
)
from splitdice.analysis.steps.mixing import Floats
from splitdice.mechanics.resolve import Wishes
from splitdice.mechanics.tracking import position_text, starting_pair, track_label
from splitdice.rulebook.moves import OTHER, Move, title_of
from splitdice.rulebook.rules import Rules
from splitdice.text import listed, percent

_SAMPLE = 2_000
_MIXES_TOLD, _SHEETS = 6, 8
_MOSTLY = 0.75
_RARE = 1e-3


class _Decision(NamedTuple):
    """One of the first seat's, at a node. In a step by both, it is the first that they make."""

    topic: Topic
    form: int
    worths: Floats
    odds: Floats
    is_mixed: bool = False


class Guide:
    """It answers as `Policy` does. A position is before one of the first seat's moves, with the
    hands as they start."""

    def __init__(self, solution: Solution) -> None:
        self._solution, self._graph, self._forms = solution, solution.graph, solution.forms
        self._rules, self._sign = solution.match.rules, solution.match.leaning(0)
        self._tastes_in = cache(self._tastes_of)
        rows = enumerate(solution.board.rows)
        self._rows = {
            OTHER + row.track if row.seat else row.track: place
            for place, row in rows
            if row.seat < min(2, solution.match.players)
        }

    @property
    def tracks(self) -> tuple[str, ...]:
        """The tracks that bear on the story, with the second seat's as `other.NAME`."""
        return tuple(self._rows)

    def order(self, at: Mapping[str, int] | None = None) -> list[Preference]:
        """The answers to the first decision, best first. None if dice come before it."""
        return self._order(self._node(at))

    def inputs(self, at: Mapping[str, int] | None = None) -> dict[str, Any]:
        """What to set the chosen inputs to, if that comes first and is not left to chance."""
        found = self._first(self._node(at))
        if not found or found.topic.about != "inputs" or found.odds.max() < 1:
            return {}
        way = self._forms.forms[found.form].ways[found.odds.argmax()]
        return dict(self._forms.words[found.form][way])

    def positions(self) -> Iterator[tuple[dict[str, int], float | None, list[str]]]:
        """Every position, with its value and in words its order of preference."""
        graph = self._graph
        own = [n for n, form in enumerate(self._forms.forms) if form.topic == Topic(0, "move")]
        nodes = np.isin(graph.form_of, own).nonzero()[0]
        if self._rules.hands:
            nodes = nodes[self._nodes(graph.marks(nodes)) == nodes]
        for node, column in zip(nodes.tolist(), graph.marks(nodes).T.tolist(), strict=True):
            at = {name: column[row] for name, row in self._rows.items()}
            yield at, self._value(node), [one.text for one in self._order(node)]

    def summary(self) -> list[str]:
        return list(self._summary)

    def map(self, limit: int = 60) -> PolicyMap | None:
        """The first decision over the two tracks that it most turns on, thinned to `limit` values
        each. None where dice come first, or where no track matters."""
        if not self._rows or not (shown := self._axes(limit)):
            return None
        spread = np.meshgrid(*shown.values())

        def sheet(column: Ints) -> tuple[Ints, Ints]:
            marks = column[:, None].repeat(spread[0].size, axis=1)
            for name, values in zip(shown, spread, strict=True):
                marks[self._rows[name]] = values.ravel()
            return column, self._nodes(marks)

        # The other tracks stay at their start, unless few stories would then cross the map.
        stories = self._solution.stories
        usual = self._graph.marks(stories.nodes[sample(stories.visits, _SHEETS)[0]])
        first, *rest = map(sheet, np.hstack([self._start, usual]).T)
        fullest = max(rest, key=lambda one: (one[1] >= 0).sum())
        held, cells = first if 2 * (first[1] >= 0).sum() >= (fullest[1] >= 0).sum() else fullest
        fixed = {k: int(held[row]) for k, row in self._rows.items() if k not in shown}
        nodes = cells.tolist()
        decisions = [self._first(node, forced=True) if node >= 0 else None for node in nodes]
        about = next((one.topic.about for one in decisions if one and len(one.odds) > 1), None)
        if about is None:
            # The choice comes only once a hand, or a track that is not shown, has moved.
            nodes, fixed, about = self._likeliest(shown), {}, "likeliest"
            decisions = [self._decision(node) if node >= 0 else None for node in nodes]
            if not any(one and len(one.odds) > 1 for one in decisions):
                return None
        level = [bool(one and len(one.odds) > 1 and self._is_level(one)) for one in decisions]
        ties = [self._best_words(one, rough=True) if one else [UNREACHED] for one in decisions]
        texts = _commonest(ties, np.ones(len(ties)))
        legend = sorted(set(texts), key=lambda text: (text == UNREACHED, text))

        def table(cells: list[Any]) -> tuple[tuple[Any, ...], ...]:
            width = spread[0].shape[-1]
            return tuple(tuple(cells[n : n + width]) for n in range(0, len(cells), width))

        across, *down = (
            MapAxis(name, track_label(self._rules, name), tuple(values.tolist()))
            for name, values in shown.items()
        )
        return PolicyMap(
            across=across,
            down=down[0] if down else None,
            fixed={k: n for k, n in fixed.items() if self._is_worth_naming(k, n)},
            legend=tuple(legend),
            first=table([legend.index(text) for text in texts]),
            indifferent=table(level),
            sacrifice=table([False] * len(nodes)),
            values=table([self._value(node) if node >= 0 else None for node in nodes]),
            about=about if about in ("inputs", "likeliest") else "move",
        )

    def _likeliest(self, shown: Mapping[str, Ints]) -> list[int]:
        """For each cell, where stories most often pick a move with the tracks at its values."""
        stories, forms = self._solution.stories, self._forms.forms
        own = np.array([len(form.ways) * (form.topic == Topic(0, "move")) for form in forms])
        ways = own[self._graph.form_of[stories.nodes]] * (stories.visits > 0)
        nodes = stories.nodes[np.lexsort([stories.visits, ways.clip(max=2)])[(ways == 0).sum() :]]
        marks = self._graph.marks(nodes)[[self._rows[name] for name in shown]]
        found = dict(zip(map(tuple, marks.T.tolist()), nodes.tolist(), strict=True))
        cells = zip(
            *(values.ravel().tolist() for values in np.meshgrid(*shown.values())), strict=True
        )
        return [found.get(cell, -1) for cell in cells]

    def _is_worth_naming(self, name: str, value: int) -> bool:
        track = self._rules.tracks[name.removeprefix(OTHER)]
        return not track.hidden or value != track.start

    @cached_property
    def _start(self) -> Marks:
        return self._graph.marks(np.zeros(1, np.intp))

    def _nodes(self, marks: Marks) -> Ints:
        """Those of the start, with its tracks at each column."""
        way = self._forms.place(self._forms.start, (0,) * self._solution.match.players)
        return self._graph.find(self._graph.follow([way] * marks.shape[1], marks)[0])

    def _node(self, at: Mapping[str, int] | None) -> int:
        start, rules = self._forms.start, self._rules
        given = dict(zip(rules.tracks, start.seats[0].values, strict=True))
        if self._solution.match.players > 1:
            theirs = zip(rules.tracks.items(), start.seats[1].values, strict=True)
            given |= {OTHER + name: n for (name, track), n in theirs if not track.shared}
        moved = zip(start.seats, starting_pair(rules, given | dict(at or {})), strict=False)
        seats = [holding._replace(values=values) for holding, values in moved]
        seats = [*seats, *start.seats[2:]][: self._solution.match.players]
        marks = self._solution.board.marks(self._forms.game.start(seats))
        if marks is None or (node := int(self._nodes(marks)[0])) < 0:
            raise UnreachedError
        return node

    def _value(self, node: int) -> float | None:
        return _finite(self._solution.play.values[node])

    def _decision(self, node: int) -> _Decision | None:
        form, play = self._graph.form(node), self._solution.play
        worths = self._solution.edge_worths(node)
        if form.topic and not form.topic.seat:
            odds = np.eye(1, len(worths), play.picks[node])[0]
            return _Decision(form.topic, int(self._graph.form_of[node]), worths, odds)
        if not form.standoff:
            return None
        (high, low), game = play.mixes[node], form.standoff
        if self._sign > 0:
            own, every, values = game.high, high, game.high_reply(worths, low)[0]
        else:
            own, every, values = game.low, low, game.low_reply(worths, high)[0]
        topic = self._forms.forms[own.nodes[-1]].topic
        if topic is None or topic.seat or topic.about != "inputs":
            return None
        ahead = values[list(own.forks[-1].branches)]
        return _Decision(topic, own.nodes[-1], ahead, every[-1], is_mixed=True)

    def _first(self, node: int, *, forced: bool = False) -> _Decision | None:
        """With `forced`, an only move counts where no decision follows it."""
        first = found = self._decision(node)
        if found and len(found.odds) == 1:
            edge = self._graph.firsts[node]
            found = None if self._graph.tallies[edge] else self._decision(self._graph.targets[edge])
        if found and found.form in self._forms.words:
            return found
        return first if forced else None

    def _order(self, node: int) -> list[Preference]:
        if not (found := self._first(node)):
            return []
        texts = self._words(found)
        if found.odds.max() < 1:
            texts = [
                f"{one}, {percent(p, 1)} of the time"
                for one, p in zip(texts, found.odds, strict=True)
            ]
        places = np.lexsort([-self._sign * found.worths, -found.odds])
        return [Preference(texts[n], {}, (), None, _finite(found.worths[n])) for n in places]

    def _words(self, found: _Decision) -> list[str]:
        topic, words = found.topic, self._forms.words[found.form]
        answers = [words[way] for way in self._forms.forms[found.form].ways]
        if topic.about == "inputs":
            step = self._rules.moves[topic.move].every_step[topic.step]
            return [inputs_text(self._rules, step, wishes) for wishes in answers]
        if topic.about == "other":
            return [f"pick seat {seat + 1}" for seat in answers]
        return [self._rules.moves[move].title for move in answers]

    def _tied(self, found: _Decision) -> Any:
        """The options that are as good as the one that is taken."""
        best = found.worths[found.odds.argmax()]
        return (
            found.worths == best
            if isinf(best)
            else abs(found.worths - best) <= TIE * abs(best) + 1e-15
        )

    def _is_level(self, found: _Decision) -> bool:
        return bool(not found.is_mixed and self._tied(found).all())

    def _best_words(self, found: _Decision, *, rough: bool = False) -> list[str]:
        words, taken = self._words(found), int(found.odds.argmax())
        if found.odds.max() < 1:
            shares = [(words[n], found.odds[n]) for n in found.odds.nonzero()[0]]
            if rough:
                return [f"mix: {listed([text for text, _ in shares], 'or')}"]
            return [listed([f"{text} ({percent(share, 1)})" for text, share in shares], "or")]
        tied = () if found.is_mixed else self._tied(found).nonzero()[0]
        return [words[n] for n in (taken, *tied)]

    @cached_property
    def _met(self) -> dict[Topic, tuple[Ints, Floats]]:
        """By kind of decision, a sample of the nodes that play comes to, with their shares."""
        stories, by_topic = self._solution.stories, defaultdict[Topic, list[int]](list)
        for number, form in enumerate(self._forms.forms):
            topic = form.topic or self._mixed_topic(form)
            if topic and not topic.seat and len(form.ways) > 1:
                by_topic[topic].append(number)
        found, forms = {}, self._graph.form_of[stories.nodes]
        for topic, numbers in sorted(by_topic.items(), key=lambda one: self._rank(one[0])):
            (places,) = (np.isin(forms, numbers) & (stories.visits > 0)).nonzero()
            if len(places):
                drawn, shares = sample(stories.visits[places], _SAMPLE)
                found[topic] = stories.nodes[places[drawn]], shares
        return found

    def _rank(self, topic: Topic) -> tuple[Any, ...]:
        return ["", *self._rules.moves].index(topic.move), topic.step, topic.about != "other", topic

    def _mixed_topic(self, form: Form) -> Topic | None:
        if form.standoff is None:
            return None
        own = form.standoff.high if self._sign > 0 else form.standoff.low
        topic: Topic = next(filter(None, (self._forms.forms[n].topic for n in own.nodes[::-1])))
        return topic._replace(about="mixed")

    @cached_property
    def _summary(self) -> list[str]:
        if not self._met:
            return [NO_CHOICE]
        lines = [line for topic, met in self._met.items() for line in self._told(topic, *met)]
        return lines or [NO_DIFFERENCE]

    def _told(self, topic: Topic, nodes: Ints, shares: Floats) -> Iterator[str]:
        heading = self._heading(topic)
        if topic.about == "mixed":
            yield from self._mixes(heading, nodes, shares)
            return
        decisions = [one for node in nodes.tolist() if (one := self._decision(node))]
        matters = np.array([not self._is_level(one) for one in decisions])
        if not matters.any():
            return
        nodes, shares = nodes[matters], shares[matters] / shares[matters].sum()
        decisions = [one for one, counts in zip(decisions, matters, strict=True) if counts]
        if topic.about == "option":
            every = map(self._tastes, nodes.tolist(), decisions)
        else:
            every = map(self._best_words, decisions)
        habits, marks = _commonest(list(every), shares), self._graph.marks(nodes).astype(np.int64)
        tracks = {track_label(self._rules, name): marks[row] for name, row in self._rows.items()}
        parts, counted = regions(tracks, habits, shares), Counter[str]()
        for habit, share in zip(habits, shares, strict=True):
            counted[habit] += share
        if sum(part.right for part in parts) >= _MOSTLY:
            yield from said(heading, parts)
            for habit, share in counted.most_common(len(parts) + 2):
                if share >= 0.01 and all(habit != part.habit for part in parts):
                    where = haunt(tracks, np.array(habits) == habit, shares)
                    how_often = f"{percent(share, 0)} of the time{where}"
                    yield f"The exception is to {_as_action(habit)}, {how_often}."
            return
        often = [f"{habit} ({percent(p, 0)})" for habit, p in counted.most_common(4) if p > 0.02]
        place = ", ".join(heading) or ("Which move" if topic.about == "move" else "Which option")
        yield f"{place}: no short rule will do, so see advise. How often: {'; '.join(often)}."

    def _heading(self, topic: Topic) -> list[str]:
        if not topic.move:
            return []
        move = self._rules.moves[topic.move]
        step = move.steps[topic.step] if move.steps and topic.about != "other" else None
        names = [move.title] if len(self._rules.moves) > 1 else []
        is_named = step and (step.label or step.name) and step.title != move.title
        names += [step.title] if step and is_named else []
        return [*names, "on another's move"] if step and step.by == "other" else names

    def _mixes(self, heading: list[str], nodes: Ints, shares: Floats) -> Iterator[str]:
        usual = nodes[np.argsort(-shares, kind="stable")].tolist()
        worths = map(self._solution.edge_worths, usual)
        matter = (
            n
            for n, each in zip(usual, worths, strict=True)
            if not np.allclose(each, each[0], TIE, 0)
        )
        if not (told := sorted(islice(matter, _MIXES_TOLD))):
            return
        place, start = ", ".join(heading) or "In secret", self._start[:, 0].tolist()
        yield f"{place}: decide unseen. Where odds are given, let a die pick among the choices."
        lines: dict[str, str] = {}
        for node, column in zip(told, self._graph.marks(np.array(told)).T.tolist(), strict=True):
            if found := self._decision(node):
                named = {
                    k: column[n]
                    for k, n in self._rows.items()
                    if self._is_worth_naming(k, column[n])
                }
                where = position_text(self._rules, named)
                at = "the start" if column == start else where
                lines.setdefault(at, f"At {at}: {self._best_words(found)[0]}.")
        yield from lines.values()

    def _tastes(self, node: int, found: _Decision) -> list[str]:
        """What the best of a roll's options make the most of, or the least."""
        graph = self._graph
        if graph.form(node).ways[found.odds.argmax()] in self._forms.rerolls:
            return ["reroll"]
        succeeds = graph.tallies[graph.firsts[node] : graph.firsts[node + 1]] & SUCCEEDED
        return self._tastes_in(found.form, (*self._tied(found).tolist(),), (*succeeds.tolist(),))

    def _tastes_of(self, form: int, ties: tuple[bool, ...], succeeds: tuple[int, ...]) -> list[str]:
        ways, tied = self._forms.forms[form].ways, np.array(ties)
        again = np.array([way in self._forms.rerolls for way in ways])
        measures = {("succeed", "fail"): np.array(succeeds)}
        for name, row in self._rows.items():
            label, changes = track_label(self._rules, name), _column(ways, row)
            rise = f"raise {label}" if changes.max() > 0 else f"hold {label} up"
            measures[rise, f"lower {label}" if changes.min() < 0 else f"hold {label} down"] = (
                changes
            )
        tastes = []
        for (most, least), measure in measures.items():
            offered, best = measure[~again], measure[tied & ~again]
            if offered.max() > offered.min():
                ends = ((most, offered.max()), (least, offered.min()))
                tastes += [f"choose so as to {words}" for words, end in ends if end in best]
        return tastes or ["stand" if again.any() else "choose for what comes later"]

    def _axes(self, limit: int) -> dict[str, Ints]:
        """The tracks that the sentences name come first, over the values that stories come to."""
        told = " ".join(self._summary)
        stories = self._solution.stories
        places, shares = sample(stories.visits, 5 * _SAMPLE)
        marks, found = self._graph.marks(stories.nodes[places]), dict[str, Ints]()

        def rank(name: str) -> tuple[bool, ...]:
            is_named = f"{track_label(self._rules, name)} is" in told
            is_hidden = self._rules.tracks[name.removeprefix(OTHER)].hidden
            return is_hidden, not is_named, name.startswith(OTHER)

        for name in sorted(self._rows, key=rank):
            row, track = self._rows[name], self._rules.tracks[name.removeprefix(OTHER)]
            order = marks[row].argsort()
            ends = marks[row][order][shares[order].cumsum().searchsorted([_RARE, 1 - _RARE])]
            bounds = self._solution.board.rows[row]
            if bounds.high - bounds.low <= limit:
                ends = bounds.low, bounds.high
            values = np.arange(ends[0], ends[1] + 1)
            values = values[~np.isin(values, [at for at, _ in track.endings])]
            if len(values) > 1 and len(found) < 2:
                found[name] = values[:: -(-len(values) // limit)]
        return found


def inputs_text(rules: Rules, step: Move, wishes: Wishes) -> str:
    """The chosen inputs in words."""
    found = []
    for one in (one for one in step.inputs if one.chosen and one.name in wishes):
        wish = wishes[one.name]
        if one.options:
            picked = [word.label for word in one.options if word.name in str(wish).split("+")]
            found.append(listed(picked) or f"no {one.label}")
        else:
            shown = track_label(rules, wish) if isinstance(wish, str) else wish
            found.append(f"{one.label or title_of(one.name)} {shown}")
    return ", ".join(found)


def _as_action(habit: str) -> str:
    return f"choose {habit}" if habit[:1].isupper() else habit


def _commonest(options: list[list[str]], shares: Floats) -> list[str]:
    """For each place, whichever of its own options most places have."""
    counted = Counter[str]()
    for texts, share in zip(options, shares.tolist(), strict=True):
        for text in set(texts):
            counted[text] += share
    return [max(texts, key=counted.__getitem__) for texts in options]


def _column(ways: tuple[Way, ...], row: int) -> Ints:
    return np.array([way.shift[row] for way in ways])


def _finite(worth: float) -> float | None:
    return float(worth) if np.isfinite(worth) else None
