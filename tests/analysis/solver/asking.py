"""The public questions, asked of rules that are already loaded."""

import splitdice
from splitdice.analysis.roll.playing import parse_playing
from splitdice.analysis.solver.advice import advice_for
from splitdice.analysis.solver.arcs import arc_in
from splitdice.analysis.solver.general.match import Match
from splitdice.mechanics.decision import Decision
from splitdice.mechanics.resolve import situation
from splitdice.table.advising import quandary_of


def arc(rules, strategy="total", start=None, **how):
    return splitdice.arc(splitdice.Game(rules), strategy, start=start, **how)


def arc_of(playing, **options):
    return arc_in(Match(playing, others=playing), **options)


def best(rules, aim, start=None, **how):
    return splitdice.best(splitdice.Game(rules), aim, start=start, **how)


def keep_advice(rules, values, dice, aim=None):
    playing = parse_playing(rules, start=dict(zip(rules.tracks, values, strict=True)))
    return advice_for(Decision("keep", situation(rules, values=values), dice), playing, aim)


def can_advise(story, seat, prompt_id=None):
    try:
        return bool(quandary_of(story, seat, prompt_id).decision)
    except splitdice.IllegalMoveError:
        return False
