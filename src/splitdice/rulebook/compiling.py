"""From a move as it is written to a `Move`, refusing each mistake at its key."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NoReturn

from splitdice import limits
from splitdice.courtesy import give_way
from splitdice.dice.die import LETTERS
from splitdice.rulebook import format2
from splitdice.rulebook.expressions.functions import Type
from splitdice.rulebook.expressions.parser import parse_expression
from splitdice.rulebook.expressions.tree import ZERO, Expr, constant, kept
from splitdice.rulebook.fitting import Fitter, schema_key
from splitdice.rulebook.format2 import BandRule, EffectRule, Formula, GroupRule, InputRule, MoveRule
from splitdice.rulebook.moves import (
    Amounts,
    Band,
    DiceGroup,
    Effect,
    Input,
    Move,
    Reroll,
    alternative_count,
    title_of,
)
from splitdice.rulebook.naming import RESERVED, MoveVocabulary
from splitdice.rulebook.schema import GameFile
from splitdice.text import folded, quoted, unknown


def compile_move(name: str, rule: MoveRule, file: GameFile, fitter: Fitter) -> Move:
    return _Compiler(name, rule, file, fitter).move()


class _Compiler:
    def __init__(self, name: str, rule: MoveRule, file: GameFile, fitter: Fitter) -> None:
        self._name, self._rule, self._file, self._fitter = name, rule, file, fitter
        self._in_format_1 = file.format == 1
        self._home = "" if self._in_format_1 else f"moves.{name}."
        self._names = MoveVocabulary(fitter.settings, file.tracks)

    def move(self) -> Move:
        rule, names = self._rule, self._names
        self._check_names()
        names.expect_move(rule.inputs, rule.dice, rule.slots, rule.let)
        inputs = tuple(self._input(key, one) for key, one in rule.inputs.items())
        names.forget("rerolls", "after their number is settled")
        times = self._bounded(
            rule.reroll.times if rule.reroll else 0, "reroll.times", limits.REROLLS
        )
        names.add_rerolls(times)
        groups = self._groups()
        # These are settled without a look at the dice.
        keep = self._optional(rule.keep, "keep")
        hit = self._optional(rule.hit, "hit")
        hold = self._holds(groups)
        names.add_dice(groups)
        reroll = None
        if rule.reroll:
            test = self._number(rule.reroll.test, "reroll.if")
            reroll = Reroll(times, test, hold, rule.reroll.pick)
        names.add_keep(keep, rule.slots)
        self._check_keep(keep, groups)
        lets = tuple((key, self._let(key, text)) for key, text in rule.let.items())
        total = self._number(rule.total, "total")
        names.add_total(total, hit)
        bands = tuple(self._band(f"bands[{n}]", band) for n, band in enumerate(rule.bands, 1))
        names.add_bands(bands)
        move = Move(
            name=self._name,
            label=rule.label,
            text=rule.text,
            flow=rule.flow or self._file.flow,
            inputs=inputs,
            groups=groups,
            reroll=reroll,
            keep=keep,
            slots=rule.slots,
            lets=lets,
            total=total,
            hit=hit,
            bands=bands,
            effects=self._effects(),
            leans=tuple(rule.leans.items()),
            lookup=tuple((key, tuple(table.items())) for key, table in rule.lookup.items()),
            lists_highest=self._in_format_1 or hit is not None,
        )
        if sum(expr.terms for expr in move.expressions()) > limits.MOVE_TERMS:
            self._refuse(
                "effects", f"A move's expressions have at most {limits.MOVE_TERMS:,} parts."
            )
        return move

    def _check_names(self) -> None:
        rule = self._rule
        if not rule.dice:
            self._refuse(
                "dice", "This key is missing. Add a group, as in dice.plain = { count = 2 }."
            )
        parts: list[tuple[str, Iterable[str], int]] = [
            ("inputs", rule.inputs, limits.INPUTS),
            ("dice", rule.dice, limits.GROUPS),
            ("slots", rule.slots, limits.SLOTS),
            ("let", rule.let, limits.LIST_LENGTH),
        ]
        for key, written, most in parts:
            spellings = Counter(map(schema_key, written))
            if spellings.total() > most:
                self._refuse(key, f"There are {spellings.total()}, and the limit is {most}.")
            for word, count in spellings.items():
                if count > 1:
                    self._refuse(key, f"{quoted(word)} is given twice. Rename one.")
                if word in RESERVED or (word == "hits" and rule.hit):
                    self._refuse(key, f"{quoted(word)} already has a meaning. Pick another name.")
                if not (word[0].isalpha() and word.isidentifier()):
                    fix = "Start with a letter, and use only letters, digits and hyphens"
                    self._refuse(key, f"{quoted(word)} cannot be a name. {fix}.")

    def _input(self, name: str, rule: InputRule) -> Input:
        key = f"inputs.{name}"
        tracks = tuple(dict.fromkeys(self._track(one, f"{key}.tracks") for one in rule.tracks))
        if tracks and (rule.min, rule.max, rule.default) != (None, None, None):
            self._refuse(key, "It is the value of a track, so it has no min, max or default.")
        if rule.chosen and not tracks and rule.max is None:
            self._refuse(f"{key}.max", "This key is missing. Say how much may be chosen.")
        lowest = self._optional(rule.min, f"{key}.min")
        low = lowest or constant(-limits.NUMBER if rule.list else 0)
        high = self._optional(rule.max, f"{key}.max") or constant(limits.NUMBER)
        default = self._optional(rule.default, f"{key}.default") or lowest or ZERO
        least, most, usual = (self._names.span(one) for one in (low, high, default))
        if least.low > most.high:
            self._refuse(f"{key}.max", f"It must not be below min, which is {least.low}. Raise it.")
        if usual.high < least.low or usual.low > most.high:
            self._refuse(f"{key}.default", "It lies outside min and max. Move it between them.")
        lists = [field for field, spec in self._file.sheet.items() if spec.type == "list"]
        if rule.list and (tracks or rule.list not in lists):
            both = "It draws on tracks or on a list, not both."
            self._refuse(f"{key}.list", both if tracks else unknown("list", rule.list, lists))
        label = rule.label or title_of(name)
        found = Input(name, label, low, high, default, tracks, rule.chosen, rule.list or "")
        self._names.add_input(found)
        return found

    def _groups(self) -> tuple[DiceGroup, ...]:
        rules = {_group_name(name): rule for name, rule in self._rule.dice.items()}
        letters = self._letters(rules)
        groups = tuple(self._group(name, rule, letters[name]) for name, rule in rules.items())
        if (most := sum(self._names.group_span(group).most for group in groups)) > limits.DICE:
            self._refuse("dice", f"That can be {most} dice a roll, and the limit is {limits.DICE}.")
        return groups

    def _letters(self, rules: Mapping[str, GroupRule]) -> dict[str, str]:
        """Each group's mark, which is empty if its first letter would not tell it from another."""
        given = {name: rule.letter or LETTERS.get(name) for name, rule in rules.items()}
        taken = Counter(folded(letter) for letter in given.values() if letter)
        for name, rule in rules.items():
            if rule.letter and not (rule.letter.isalpha() and len(rule.letter) <= 2):
                self._refuse(f"dice.{name}.letter", "Write one or two letters.")
            if rule.letter and taken[folded(rule.letter)] > 1:
                self._refuse(f"dice.{name}.letter", "Another group has this letter. Pick another.")
            if name in ("red", "blue") and folded(rule.letter or name[0]) != name[0]:
                self._refuse(f"dice.{name}.letter", f"The {name} dice are always {LETTERS[name]}.")
            for force in ("red", "blue"):
                if name != force and force in rules and folded(name) == force[0]:
                    self._refuse(f"dice.{name}", f"That is how {force} dice are typed. Rename it.")
        taken.update(folded(name[0]) for name, letter in given.items() if letter is None)
        return {
            name: name[0].upper() * (taken[folded(name[0])] == 1) if letter is None else letter
            for name, letter in given.items()
        }

    def _group(self, name: str, rule: GroupRule, letter: str) -> DiceGroup:
        key = f"dice.{name}"
        if rule.faces and rule.sides is not None:
            self._refuse(key, "Give it sides or faces, not both.")
        if len(rule.faces) > limits.SIDES:
            self._refuse(f"{key}.faces", f"A die has at most {limits.SIDES} faces.")
        sides = self._bounded(6 if rule.sides is None else rule.sides, f"{key}.sides", limits.SIDES)
        if self._names.span(sides).high < 1:
            self._refuse(f"{key}.sides", "A die needs at least one side.")
        faces = (
            self._bounded(face, f"{key}.faces[{n}]", limits.NUMBER, -limits.NUMBER)
            for n, face in enumerate(rule.faces, 1)
        )
        return DiceGroup(
            name,
            self._bounded(rule.count, f"{key}.count", limits.DICE),
            sides,
            tuple(faces),
            self._bounded(rule.explode, f"{key}.explode", limits.EXPLOSIONS),
            rule.colour or (name if name in ("red", "blue") else ""),
            letter,
        )

    def _holds(self, groups: tuple[DiceGroup, ...]) -> tuple[tuple[str, tuple[Expr, ...]], ...]:
        spelling = {schema_key(group.name): group.name for group in groups}
        holds = []
        for name, faces in self._rule.reroll.hold.items() if self._rule.reroll else ():
            key = f"reroll.hold.{name}"
            if schema_key(name) not in spelling:
                self._refuse(key, unknown("group of dice", name, spelling.values()))
            holds.append((spelling[schema_key(name)], tuple(self._number(f, key) for f in faces)))
        return tuple(holds)

    def _check_keep(self, keep: Expr | None, groups: tuple[DiceGroup, ...]) -> None:
        rule, names = self._rule, self._names
        if keep and names.span(keep).high < 1:
            self._refuse("keep", "No die would be kept. Keep at least one, or leave this key out.")
        every = names.span(kept(*names.groups))
        if len(rule.slots) > every.most:
            self._refuse("slots", f"Each takes a different die, and at most {every.most} are kept.")
        coloured = sum(names.groups[g.name].most for g in groups if g.name in ("red", "blue"))
        has_lean = coloured >= 2 and every.fewest <= 2 <= every.most
        for key, table in (("score", rule.score), ("leans", rule.leans)):
            if table and not has_lean and not self._in_format_1:
                self._refuse(key, "Only a keep of two red or blue dice has a lean. Use effects.")

    def _let(self, name: str, text: Formula) -> Expr:
        expr = self._parsed(text, f"let.{name}", None)
        self._names.add_let(name, expr)
        return expr

    def _band(self, key: str, rule: BandRule) -> Band:
        low, high = self._optional(rule.low, f"{key}.from"), self._optional(rule.high, f"{key}.to")
        if low and high and self._names.span(low).low > self._names.span(high).high:
            self._refuse(key, "Its from is above its to. Swap the two.")
        test = self._optional(rule.test, f"{key}.if")
        return Band(rule.name, low, high, test, rule.success, rule.text)

    def _effects(self) -> tuple[Effect, ...]:
        scores = []
        for lean, choice in self._rule.score.items():
            if choice == ():
                fix = "Give it effects, or leave the lean out"
                self._refuse(f"score.{lean}", f"This list is empty. {fix}.")
            ways = choice if isinstance(choice, tuple) else (choice,)
            scores.append(Effect(tuple(self._amounts(w, f"score.{lean}") for w in ways), lean=lean))
        others = [self._effect(f"effects[{n}]", one) for n, one in enumerate(self._rule.effects, 1)]
        if alternative_count((*scores, *others)) > limits.ALTERNATIVES:
            problem = f"Its choices combine in more than {limits.ALTERNATIVES:,} ways. Offer fewer."
            self._refuse("effects", problem)
        # The order of a keep's changes spells the keys that logs store.
        return (*others, *scores) if self._in_format_1 else (*scores, *others)

    def _effect(self, key: str, rule: EffectRule) -> Effect:
        if not (rule.change or rule.choose or rule.text):
            self._refuse(key, "It does nothing. Give it a change, a choose or a text.")
        change = self._amounts(rule.change, f"{key}.change")
        ways = [self._amounts(way, f"{key}.choose[{n}]") for n, way in enumerate(rule.choose, 1)]
        test = self._number(rule.test, f"{key}.if")
        return Effect(tuple(change + way for way in ways or [()]), test, text=rule.text)

    def _amounts(self, written: format2.Amounts, key: str) -> Amounts:
        give_way()
        amounts = tuple(
            (self._track(name, f"{key}.{name}"), self._number(amount, f"{key}.{name}"))
            for name, amount in written.items()
        )
        if len(dict(amounts)) < len(amounts):
            self._refuse(key, "A track is given twice. Remove one.")
        return amounts

    def _track(self, written: str, key: str) -> str:
        for spelling in (folded, schema_key):
            for name in self._file.tracks:
                if spelling(name) == spelling(written):
                    return name
        self._refuse(key, unknown("track", written, self._file.tracks))

    def _bounded(self, text: Formula, key: str, most: int, least: int | None = None) -> Expr:
        expr = self._number(text, key)
        span = self._names.span(expr)
        if span.high > most:
            fix = f"Give what it reads a max, or write min({text}, {most})"
            fix = "Use less" if expr.fixed is not None else fix
            self._refuse(key, f"This can pass the limit of {most:,}. {fix}.")
        if least is not None and span.low < least:
            fix = f"Give what it reads a min, or write max({text}, {least})"
            fix = "Use more" if expr.fixed is not None else fix
            self._refuse(key, f"This can pass the limit of {least:,}. {fix}.")
        return expr

    def _optional(self, text: Formula | None, key: str) -> Expr | None:
        return None if text is None else self._number(text, key)

    def _number(self, text: Formula, key: str) -> Expr:
        return constant(text) if isinstance(text, int) else self._parsed(text, key, "number")

    def _parsed(self, text: Formula, key: str, wanted: Type | None) -> Expr:
        origin = self._fitter.origin
        return parse_expression(text, self._names, wanted, origin=origin, key=self._home + key)

    def _refuse(self, key: str, problem: str) -> NoReturn:
        self._fitter.refuse(self._home + key, problem)


def _group_name(written: str) -> str:
    return folded(written) if folded(written) in LETTERS else written
