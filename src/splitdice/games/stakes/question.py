"""Stakes asked about away from a table: bare targets or a scene, under the game's settings."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from splitdice.errors import UnreadableError
from splitdice.games.catalogue import load_rules
from splitdice.games.stakes.attempt import Attempt, bare_outcomes
from splitdice.games.stakes.odds import Odds, odds
from splitdice.games.stakes.scene_file import SCENE_NAMES, load_scene
from splitdice.games.stakes.targets import Approach, read_approach, tone_of
from splitdice.mechanics.resolve import situation
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.schema import SettingValue
from splitdice.text import listed


class Question(Struct, frozen=True):
    attempt: Attempt
    dice: int
    """How many are rolled, of which the best two count."""
    retry: bool
    text: str = ""

    def odds(self, approach: Approach | None = None) -> Odds:
        attempt = replace(self.attempt, approach=approach or self.attempt.approach)
        return odds(attempt, self.dice, retry=self.retry)


def pose(
    stakes: Sequence[str | Path],
    approach: str | None = None,
    escalate: bool = False,
    settings: Mapping[str, SettingValue] | None = None,
) -> Question:
    """The question about some targets, or about one scene. What is given outranks the scene."""
    if not stakes:
        raise UnreadableError(
            "Give targets such as 7+ 6-, the path of a scene file, "
            f"or one of the scenes {listed(SCENE_NAMES, 'or')}."
        )
    rules = load_rules("stakes", settings)
    tone, text = tone_of(rules.values), ""
    if len(stakes) == 1 and _names_a_scene(stakes[0]):
        scene = load_scene(stakes[0], tone)
        attempt, text = scene.attempt, scene.text
    else:
        words = (word for part in stakes for word in str(part).replace(",", " ").split())
        attempt = Attempt(bare_outcomes(words), tone=tone)
    if "tone" in map(schema_key, settings or {}):
        attempt = replace(attempt, tone=tone)
    if approach is not None:
        attempt = replace(attempt, approach=read_approach(approach))
    if escalate:
        attempt = attempt.escalated()
    return Question(attempt, situation(rules).pool.size, escalate or attempt.escalates, text)


def _names_a_scene(word: str | Path) -> bool:
    """Targets have no letters in them."""
    return isinstance(word, Path) or any(mark.isalpha() or mark in "/\\" for mark in word)
