"""What a designer should know about rules that are valid but may not do what was meant."""

from collections.abc import Iterator

from splitdice.analysis.design.bands import of_parts
from splitdice.analysis.design.dilemmas import Tastes, of_choices
from splitdice.analysis.design.endings import of_endings
from splitdice.analysis.design.finding import Finding
from splitdice.analysis.design.reach import Reach, has_flows, sides_with_endings
from splitdice.analysis.design.survey import Allowance, Survey
from splitdice.analysis.simulation.run import is_made_alone
from splitdice.rulebook.rules import Rules
from splitdice.text import quoted

ROLL_STEPS = 600_000
STORY_STEPS = 300_000
"""Findings follow every edit in the workshop, so they have a far smaller budget than `arc`: one
for listing what rolls can do, and one for following the tracks."""


def findings(rules: Rules) -> list[Finding]:
    """Everything worth a second look. What is too big to work out is reported as skipped."""
    rolling, following = Allowance(ROLL_STEPS), Allowance(STORY_STEPS)
    surveys = {name: Survey(rules, move, rolling) for name, move in rules.moves.items()}
    alone = [survey for name, survey in surveys.items() if is_made_alone(rules, name)]
    reach = Reach(rules, alone, following, any_inputs=False)
    found = list(of_endings(reach, alone, following))
    tastes = Tastes(rules, reach.offers)
    # Where others move the tracks too, a move meets more states than the search did.
    all_states = reach.complete and not has_flows(rules)
    for survey in (survey for name, survey in surveys.items() if name not in rules.used):
        move = survey.move
        found += of_parts(survey, [*reach.turns] or [reach.start], all_states=all_states)
        if move.flow == "split":
            offers = [offer for offer in reach.offers if offer.now.move is move]
            listed = all(offer.seen for offer in offers) and (
                reach.finished or not move.tracks_read
            )
            found += of_choices(rules, move, offers if listed else [], tastes)
    return [*found, *_of_the_file(rules)]


def _of_the_file(rules: Rules) -> Iterator[Finding]:
    for key, reason in rules.ignored:
        yield Finding("ignored", f"The key {key} is passed over. {reason}", key=key)
    # Other flows bring endings by rules of their own.
    if not has_flows(rules):
        for name in rules.endings:
            if name not in sides_with_endings(rules).values():
                text = f"The ending {quoted(name)} cannot be reached: no at_min or at_max names it."
                yield Finding("unreachable", text, key=f"endings.{name}")
