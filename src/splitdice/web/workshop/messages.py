"""What the workshop sends and gets."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

from splitdice import limits
from splitdice.games.stakes.attempt import MOST_OUTCOMES, MOST_TAGS
from splitdice.games.stakes.targets import Approach, Side, Tone
from splitdice.reports.charts import Chart, Numbers
from splitdice.web.messages import RequestName, Sent

MOST_ROLLS = 1_000

Step: TypeAlias = str | Annotated[int, Meta(ge=0, le=limits.LIST_LENGTH)]
Rolls: TypeAlias = Annotated[int, Meta(ge=1, le=MOST_ROLLS)]


class Job(Sent, frozen=True, kw_only=True):
    """Work for the analysis process. A newer job with the same `client` name cancels an older."""

    client: RequestName = "workshop"


class Change(Sent, frozen=True, kw_only=True):
    """Put `value` at a path such as `["bands", 0, "to"]`. A null removes what is there.

    A number that is written as `"$goal"` is changed in the setting, unless `detach` is true.
    The path `["tracks", TRACK, "at_max", "text"]` is the text of that ending, whatever its name.
    """

    path: Annotated[tuple[Step, ...], Meta(min_length=1, max_length=5)]
    value: Any = None
    detach: bool = False


class Edit(Job, frozen=True, kw_only=True):
    """With `rolls`, the endings are then moved until the mean story is about that long."""

    rules: str
    changes: Annotated[tuple[Change, ...], Meta(max_length=limits.LIST_LENGTH)] = ()
    rolls: Rolls | None = None
    strategy: str = "total"


class Idea(Job, frozen=True, kw_only=True):
    """The two forces, whether their points race or cancel, and the rolls in a mean story."""

    red: str
    blue: str
    contest: Literal["race", "cancel"]
    rolls: Rolls


class Mistake(Struct, frozen=True):
    problem: str
    key: str
    line: int | None


class Draft(Struct, frozen=True):
    """`outline` is the file as JSON with its variants applied, or null if it is not TOML."""

    rules: str
    outline: dict[str, Any] | None
    mistake: Mistake | None


class Inquiry(Job, frozen=True, kw_only=True):
    """A strategy or an aim that is not among those of the `Study` gives way to its first."""

    rules: str
    pinned: str | None = None
    strategy: str = "total"
    aim: str = ""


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
    outcomes: Annotated[tuple[StakesOutcome, ...], Meta(max_length=MOST_OUTCOMES)]
    approach: Approach = "neutral"
    tone: Tone = "standard"
    dice: Literal["plain", "split"] = "plain"


class Choice(Struct, frozen=True):
    name: str
    text: str


class Remark(Struct, frozen=True):
    """A finding of `splitdice check`."""

    kind: str
    text: str


class Figure(Struct, frozen=True):
    """A headline number. `pinned` is the same for the pinned rules, if they have it."""

    label: str
    value: str
    note: str
    pinned: str = ""


class Exhibit(Struct, frozen=True):
    """A chart, its twin for the pinned rules, and the numbers of both."""

    chart: Chart
    pinned: Chart | None
    numbers: Numbers
    csv: str


class Study(Struct, frozen=True):
    """What rules do. `gaps` say which charts are missing, and why."""

    strategy: str
    strategies: tuple[Choice, ...]
    aim: str
    aims: tuple[Choice, ...]
    figures: tuple[Figure, ...]
    exhibits: tuple[Exhibit, ...]
    findings: tuple[Remark, ...]
    gaps: tuple[str, ...]
