"""The tutorial's steps, file, commands and figures."""

import re
from pathlib import Path

from splitdice.web.sent_rules import house_rules
from splitdice.web.workshop.drafts import changed
from splitdice.web.workshop.messages import Change, Idea, Inquiry
from splitdice.web.workshop.study import begin, study

PAGE = (Path(__file__).parents[3] / "docs" / "tutorial.md").read_text("utf-8")
FILE = re.search(r"```toml\n(.*?)```", PAGE, re.S)[1]
STEPS = [
    {("tracks", "red", "at_max"): "caught", ("tracks", "blue", "at_max"): "away"},
    {("score", "red-pair", "red"): 3, ("score", "red-high", "red"): 2},
    {("tracks", "red", "max"): 12},
    {("bands", 1, "to"): 8, ("bands", 2, "from"): 9},
]


def row(step, source):
    found = study(Inquiry(rules=source))
    figures = {figure.label: figure.value for figure in found.figures}
    endings = next(one.chart for one in found.exhibits if one.chart.id == "endings")
    shares = {bar.label: f"{bar.chance:.1%}" for bar in endings.bars}
    rolls = figures["Story length"].split()[0]
    return f"| {step} | {figures['Success']} | {shares['caught']} | {shares['away']} | {rolls} |"


def test_the_steps_give_the_figures_and_end_at_the_file():
    source = begin(Idea(red="Greed", blue="Crew", contest="race", rolls=8)).rules
    assert house_rules(source).values["goal"] == 8
    for step, edits in enumerate(STEPS, 1):
        source = changed(source, [Change(path=p, value=v, detach=True) for p, v in edits.items()])
        assert row(step, source) in PAGE
    built, printed = house_rules(source), house_rules(FILE)
    assert (built.tracks, built.score) == (printed.tracks, printed.score)
    assert row(len(STEPS), FILE) in PAGE


def test_the_commands_run_on_the_file(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("the-last-job.toml").write_text(FILE, "utf-8")
    results = [run(*words.split()) for words in re.findall(r"^splitdice (.*)", PAGE, re.M)]
    assert [result.exit_code for result in results] == [0, 0, 0]
    assert "Nothing in it looks amiss" in results[0].output
    assert "The Last Job" in Path("the-last-job.html").read_text("utf-8")
