"""A move's odds in a few lines. This loads NumPy, so only a worker process imports it."""

from splitdice.api.game import Game
from splitdice.api.odds import odds
from splitdice.rulebook.rules import Rules
from splitdice.text import percent


def odds_lines(rules: Rules, move: str | None, strategy: str, start: dict[str, int]) -> list[str]:
    found = odds(Game(rules), strategy, move=move, start=start)
    lines = [f"{rules.move(move).title if len(rules.moves) > 1 else rules.title}, for {strategy}:"]
    lines += [f"{band}: {percent(chance)}" for band, chance in found.bands.items()]
    if rules.move(move).can_succeed:
        lines.append(f"Any success: {percent(found.success)}")
    measure, chances = ("Hits", found.hits) if found.hits else ("Totals", found.total)
    lines.append(f"{measure}: " + ", ".join(f"{n} ({percent(p, 1)})" for n, p in chances.items()))
    return lines
