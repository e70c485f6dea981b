"""A position as one character could picture it: what it cannot see is forgotten or made up."""

from collections.abc import Iterator
from random import Random
from typing import Any

from msgspec.structs import replace

from splitdice.engine import machine
from splitdice.engine.by_seat import BySeat
from splitdice.engine.facts import hears
from splitdice.engine.game import Game
from splitdice.engine.housekeeping import new_character
from splitdice.engine.machine import Position
from splitdice.engine.prompts import AnyPrompt
from splitdice.engine.state import FIRST_OF_CAST, GM, Player, Rolls, Seat, State
from splitdice.engine.steps.holdings import Hands
from splitdice.engine.steps.script import COUNTERPART, MOVER, Making, Pair
from splitdice.engine.steps.underway import Underway
from splitdice.games.campaign import Campaign
from splitdice.games.flows.force.duellists import Duellist, Duels
from splitdice.games.flows.traitor import Captivity
from splitdice.games.stakes.play.state import Board
from splitdice.games.stepping.doing import Doing
from splitdice.games.stepping.running import Inputs, Running
from splitdice.rulebook.expressions.pools import Faces, less
from splitdice.rulebook.moves import OTHER, Hand
from splitdice.rulebook.sheets import fields_of

_SHOWN_OF_A_KEEP = ("kept", "total", "band", "lean", "success")


def imagined(position: Position, who: Seat, chance: Random) -> Position:
    """Two positions that look alike to `who` give the same one. One of the GM's characters knows
    its own secrets, and not the GM's."""
    found = _Imagining(position, who, chance).state()
    return position if found == position.state else machine.position_at(position.game, found)


def asking(position: Position, seat: Seat, prompt_id: str) -> AnyPrompt | None:
    """A seat's prompt, with its `actor` the one who decides, even in a hidden character's move."""
    for prompt in position.prompts:
        if (prompt.seat, prompt.id) == (seat, prompt_id) and not prompt.barred:
            is_own = position.state.keeper(prompt.actor) == seat
            return prompt if is_own else replace(prompt, character=None)
    return None


def _parts_of(game: Game[Any]) -> list[Game[Any]]:
    return list(game.parts.values()) if isinstance(game, Campaign) else [game]


class _Imagining:
    def __init__(self, position: Position, who: Seat, chance: Random) -> None:
        self._game, self._real, _ = position
        self._who, self._chance = who, chance
        self._knows_all = who == GM and self._game.has_gm
        self._running = {p.name: p for p in _parts_of(self._game) if isinstance(p, Running)}

    def state(self) -> State[Any]:
        game, real = self._game, self._real
        flow = (
            replace(real.flow, flows=tuple(map(self._flow, real.flow.flows)))
            if isinstance(game, Campaign)
            else self._flow(real.flow)
        )
        state = replace(real, flow=flow)
        if not self._knows_all:
            if isinstance(game, Campaign):
                flow = replace(
                    flow, called=self._known(flow.called), rolling=self._known(flow.rolling)
                )
            # The unused places of the table's tracks hold those of whoever last moved.
            tracks = zip(game.rules.tracks.values(), real.shared, strict=True)
            state = replace(
                state,
                flow=flow,
                shared=tuple(value if track.shared else track.start for track, value in tracks),
                hands=self._dealt(real.hands, shared=True),
                players=tuple(map(self._player, real.players)),
                cast=tuple(map(self._player, real.cast)),
                clocks=tuple(clock for clock in real.clocks if not clock.hidden),
                past=(),
            )
        # Moves in which it has nothing to decide are left out, with their dice.
        own = [one for one in real.moves if self._slots(one)]
        gone = {
            seat for one in real.moves if one not in own for seat in self._slots(one, every=True)
        }
        rolls = (item for item in real.rolls.items if item[0] not in gone and self._sees(item[0]))
        moves = tuple(self._underway(state, one) for one in own)
        return replace(state, moves=moves, rolls=Rolls(tuple(rolls)))

    def _known(self, moves: BySeat[str]) -> BySeat[str]:
        """Less those of hidden characters that it has not met."""
        unmet = {
            one.character.seat
            for one in self._real.cast
            if one.hidden and not self._player(one).present
        }
        return BySeat(tuple(item for item in moves.items if item[0] not in unmet))

    def _slots(self, underway: Underway, *, every: bool = False) -> list[Seat]:
        return [one.slot for one in self._doings(underway, every=every)]

    def _doings(self, underway: Underway, *, every: bool = False) -> list[Doing]:
        """Those in which it decides, as any player does for the party."""
        part = self._running[underway.move]
        every = every or (part.move.party and self._who in self._real.active)
        return [one for one in part.doings(underway) if every or one.maker == self._who]

    def _sees(self, slot: Seat) -> bool:
        whose, audience = self._game.shown_dice(self._real, slot)
        is_told = audience is None or (self._who < FIRST_OF_CAST and hears(audience, self._who))
        return whose == self._who or is_told

    def _player(self, player: Player) -> Player:
        one, rules = player.character, self._game.rules
        if one.seat == self._who:
            return player
        if player.hidden:
            is_met = any(
                one.seat in (m.mover, m.other) and self._slots(m) for m in self._real.moves
            )
            return replace(
                player, character=new_character(self._game, "", one.seat), present=is_met
            )
        if self._game.rolls_in_secret and not one.retired:
            each = zip(rules.tracks.values(), one.tracks, strict=True)
            tracks = tuple(track.start if track.secret else value for track, value in each)
            one = replace(one, tracks=tracks, peaks=tracks, ending=None, names=())
        sheet = tuple(field for field in one.sheet if not fields_of(rules)[field[0]].secret)
        hands = self._dealt(one.hands, shared=False)
        return replace(player, character=replace(one, sheet=sheet, hands=hands))

    def _dealt(self, hands: Hands, *, shared: bool) -> Hands:
        """A character's copy of a shared hand is unused, and so is the table's of any other."""
        rules, found = self._game.rules, []
        for hand, faces in zip(rules.hands.values(), hands, strict=True):
            if hand.shared != shared:
                found.append(hand.start)
            else:
                found.append(
                    self._guess(hand, len(faces)) if hand.name in rules.face_down else faces
                )
        return tuple(found)

    def _guess(self, hand: Hand, count: int) -> Faces:
        """Cards come from a deck's start, less those that it holds itself."""
        decks = (one.start for one in self._game.rules.hands.values() if one.shared)
        cards = hand.start if len(hand.start) >= count and len({*hand.start}) > 1 else ()
        cards = cards or max(decks, key=len, default=())
        if self._who != GM and (hand.shared or cards != hand.start):
            held = zip(self._game.rules.hands.values(), self._own_hands, strict=True)
            seen = (faces for one, faces in held if not one.shared and one.secret)
            cards = less(cards, tuple(sorted(face for faces in seen for face in faces)))
        if len(cards) >= count:
            return tuple(sorted(self._chance.sample(cards, count)))
        faces = cards or range(hand.faces.low, hand.faces.high + 1)
        return tuple(sorted(self._chance.choices(faces, k=count)))

    @property
    def _own_hands(self) -> Hands:
        return self._real.character(self._who).hands

    def _underway(self, state: State[Any], real: Underway) -> Underway:
        """The other side of a step by both has yet to begin."""
        part = self._running[real.move]
        own = {one.side for one in self._doings(real)}
        found = replace(
            real,
            making=real.making if self._knows_all else self._making(part, real),
            sides=tuple(sorted({*real.sides, *(one.side for one in real.sealed)})),
            sealed=(),
            stand_in=real.stand_in if self._knows_all or not part.rules.face_down else None,
        )
        # What it knew as its dice came down includes the other side's tracks and hands.
        pair, known = part.pair(state, found), []
        if not self._knows_all:
            found = replace(found, making=self._without_peeks(part, found, pair))
        shared = {f"hand.{one.name}" for one in part.rules.hands.values() if one.shared}
        for side, names, terms in (one for one in real.known if one[0] in own):
            guessed = part.script.scope(found.making, pair, side).items()
            theirs = {k: v for k, v in guessed if k in shared or k.startswith((OTHER, "step."))}
            known.append((side, tuple((k, theirs.get(k, v)) for k, v in names), terms))
        return replace(found, known=tuple(known))

    def _without_peeks(self, part: Running, underway: Underway, pair: Pair) -> Making:
        """A `let` of an earlier step that read a secret is worked out again, from the guess."""
        rules, making = part.rules, underway.making
        notes, secrets = dict(making.notes), {f"hand.{name}" for name in rules.face_down}
        secrets |= {f"track.{name}" for name, track in rules.tracks.items() if track.secret}
        for step in part.script.steps[: making.place]:
            sides = {"other": [COUNTERPART], "both": [MOVER, COUNTERPART]}.get(step.by, [MOVER])
            for side in sides:
                home = f"{OTHER if side != sides[0] else ''}step.{step.name}."
                scope = part.script.scope(making._replace(notes=(*notes.items(),)), pair, side)
                for name, expr in step.lets:
                    if secrets.isdisjoint(key.removeprefix(OTHER) for key in expr.names):
                        continue
                    key = f"let.{name}"
                    secrets |= {key, f"step.{step.name}.{key}"}
                    # Its own dice are gone by now, so one that read them too is forgotten.
                    scope |= {key: expr.run(scope)} if scope.keys() >= {*expr.names} else {}
                    if notes.pop(home + key, None) is not None and key in scope:
                        notes[home + key] = scope[key]
        return making._replace(notes=(*sorted(notes.items()),))

    def _making(self, part: Running, underway: Underway) -> Making:
        making, unseen = underway.making, dict(self._unseen_steps(part, underway))
        notes = []
        for key, value in making.notes:
            home = next((home for home in unseen if key.startswith(home)), None)
            if home is None or key.removeprefix(home).startswith(unseen[home]):
                notes.append((key, value))
            elif isinstance(value, tuple):
                hand = next((one for one in part.rules.hands.values() if one.secret), None)
                notes.append((key, self._guess(hand, len(value)) if hand else ()))
        if not unseen:
            return making
        return making._replace(notes=tuple(notes), result=(), changes=(), carried=())

    def _unseen_steps(
        self, part: Running, underway: Underway
    ) -> Iterator[tuple[str, tuple[str, ...]]]:
        """How the keys begin of each step that another made in secret, with what was shown."""
        for step, secrecy in zip(
            part.script.steps[: underway.making.place], part.secrecy, strict=False
        ):
            if secrecy in ("open", "sealed") and not part.rolls_in_secret:
                continue
            shown = _SHOWN_OF_A_KEEP if secrecy == "unkept" and not part.rolls_in_secret else ()
            makers = {"self": underway.mover, "other": underway.other, "gm": GM}
            if step.by == "both":
                whose = OTHER if underway.mover == self._who else ""
                yield f"{whose}step.{step.name}.", shown
            elif makers[step.by] != self._who:
                yield f"step.{step.name}.", shown

    def _flow(self, flow: Any) -> Any:
        who = self._who

        def own(kept: BySeat[Any], *slots: Seat) -> BySeat[Any]:
            return BySeat(tuple(item for item in kept.items if item[0] in (who, *slots)))

        match flow:
            case Inputs():
                slots = [slot for one in self._real.moves for slot in self._slots(one)]
                given, asked = own(flow.given, *slots), own(flow.asked, *slots)
                return replace(
                    flow, given=given, asked=asked, last=own(flow.last), contests=BySeat()
                )
            case Duels():
                side = flow.sides.get(who)
                if side is None:
                    return Duels()
                real = flow.side(side.rival)
                rival = Duellist(who, real.round, owed=real.owed, out=real.out, routed=real.routed)
                return Duels(BySeat(((who, side), (side.rival, rival))))
            case Captivity() if not self._knows_all:
                return replace(
                    flow,
                    laid=tuple(plot for plot in flow.laid if plot[0] == who),
                    sprung=tuple((who, who) for plot in flow.sprung if plot[1] == who)[:1],
                    spent=flow.spent & {who},
                    favours=own(flow.favours),
                    assaults=own(flow.assaults),
                    rolls_left=own(flow.rolls_left),
                )
            case Board() if not self._knows_all:
                return replace(flow, hidden=(), shelf=())
        return flow
