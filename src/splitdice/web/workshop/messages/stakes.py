"""The stakes calculator's messages."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from splitdice.games.stakes.attempt import MOST_OUTCOMES, MOST_TAGS
from splitdice.games.stakes.targets import FURTHEST_START, Approach, Side, Tone
from splitdice.service.requests import Sent


class StakesTag(Sent, frozen=True, kw_only=True):
    name: str
    helps: bool


class StakesOutcome(Sent, frozen=True, kw_only=True):
    """Without a `target` of its own, it starts where the tone says."""

    name: str
    side: Side
    target: int | None = None
    wandering: bool = False
    tags: Annotated[tuple[StakesTag, ...], Meta(max_length=MOST_TAGS)] = ()


class StakesWish(Sent, frozen=True, kw_only=True):
    """A trade gives the places, from 0, of the outcome that it lowers and the one that it raises.
    With `escalate`, every bad outcome wanders."""

    outcomes: Annotated[tuple[StakesOutcome, ...], Meta(max_length=MOST_OUTCOMES)]
    approach: Approach = "neutral"
    tone: Tone = "standard"
    dice: Literal["plain", "split"] = "plain"
    trades: tuple[tuple[int, int], ...] = ()
    escalate: bool = False
    retries: Annotated[int, Meta(ge=0, le=FURTHEST_START)] = 0


class SceneWish(StakesWish, frozen=True, kw_only=True):
    title: str


class SavedScene(Struct, frozen=True):
    text: str
