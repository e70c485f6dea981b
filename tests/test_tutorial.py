"""The tutorial, followed word for word: each block is typed, and each output must be as shown."""

import re
import shlex
from pathlib import Path

PAGE = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text("utf-8")


def words_of(text):
    """Without the bars of charts, and however the lines were wrapped."""
    return " ".join(re.sub("[▏▎▍▌▋▊▉█]", "", text).split())


def side_of(diff, mark):
    return "".join(line[1:] for line in diff.splitlines(True) if line[0] in (" ", mark))


def test_the_tutorial_does_what_it_says(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source, kinds = "", []
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.S | re.M):
        kinds.append(kind)
        if kind == "toml":
            source += f"{block}\n"
        elif kind == "diff":
            assert source.count(side_of(block, "-")) == 1, block
            source = source.replace(side_of(block, "-"), side_of(block, "+"))
        elif kind == "console":
            command, _, shown = block.removeprefix("$ splitdice ").partition("\n")
            pattern = ".*".join(re.escape(words_of(part)) for part in shown.split("...\n"))
            done = run(*shlex.split(command))
            assert re.fullmatch(pattern, words_of(done.stdout)), done.output
        else:
            for line in block.splitlines():
                assert run(*shlex.split(line)[1:]).exit_code == 0, line
        Path("seam.toml").write_text(source, "utf-8")
    assert set(kinds) == {"toml", "diff", "console", "sh"}
    assert "The Deep Seam" in Path("seam.html").read_text("utf-8")
