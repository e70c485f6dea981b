"""The report of one roll that is read against several targets."""

from typing import Any

from msgspec.structs import replace

from splitdice.games.stakes.ladder import assumptions, combination_text, compared
from splitdice.games.stakes.odds import chance_of
from splitdice.games.stakes.question import Question
from splitdice.games.stakes.targets import Approach
from splitdice.reports.figures import Cell
from splitdice.reports.results.report import Report, Section, Tabulation, bars


def stakes_report(question: Question) -> Report:
    attempt = question.attempt
    about = {
        "Targets": attempt.spelled,
        "Approach": attempt.approach,
        "Assuming": ", and ".join(assumptions(attempt, question.dice, question.retry)),
    }
    if question.retry and not attempt.bad and () not in question.odds():
        about["Note"] = "with nothing to lose and time to retry, the action needs no roll"
    chances = {combination_text(attempt, key): p for key, p in question.odds().items()}
    sections: list[Section] = [bars("outcomes", "What happens", "Outcomes", chances)]
    if attempt.bad:
        variants, rows = compared(attempt, question.dice, retry=question.retry)
        columns = [approach.capitalize() for approach in attempt.approaches]
        table: list[list[Cell]] = [["Targets", *(variant.spelled for variant in variants)]]
        table += [[combination_text(attempt, key), *row] for key, row in rows.items()]
        sections.append(Tabulation("By approach", ["What happens", *columns], table, columns))
    return Report(attempt.title or "The odds", about, sections, lambda: _document(question))


def _document(question: Question) -> dict[str, Any]:
    attempt = question.attempt

    def answer(approach: Approach) -> dict[str, Any]:
        targets = [str(target) for target in replace(attempt, approach=approach).targets]
        odds = [
            {
                "happen": [targets[place] for place in places],
                "names": [attempt.outcomes[place].name for place in places],
                "p": p,
            }
            for places, p in question.odds(approach).items()
        ]
        return {"targets": targets, "odds": odds}

    outcomes = [
        {
            "name": outcome.name,
            "target": str(attempt.target(outcome)),
            "wandering": outcome.wandering,
            "p": chance_of(place, question.odds()),
            "working": attempt.working(outcome),
        }
        for place, outcome in enumerate(attempt.outcomes)
    ]
    return answer(attempt.approach) | {
        "approach": attempt.approach,
        "escalate": question.retry,
        "keep": "highest" if question.dice > 2 else None,
        "outcomes": outcomes,
        "approaches": {approach: answer(approach) for approach in attempt.approaches},
    }
