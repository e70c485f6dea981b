"""The scenes of Cosmic Balance, and the figures and quests that they move on."""

from functools import lru_cache
from typing import NamedTuple

from splitdice.engine.prompts import Option
from splitdice.rulebook.schema import Forces

FIGURES = ("consort", "companion", "enemy")
RELICS = ("sword", "staff", "grail")
THREADS = (*FIGURES, *RELICS)
OPENING = ("absent",) * len(FIGURES) + ("not begun",) * len(RELICS)


class Scene(NamedTuple):
    label: str
    thread: str = ""
    """The figure or relic that it is about, if any."""
    needs: tuple[str, ...] = ()
    """How that thread must stand for the scene to fit."""
    leaves: str = ""
    """How a success leaves it, if that is a change."""


def _figure_scenes(figure: str) -> dict[str, Scene]:
    name = f"the {figure.title()}"
    if figure == "enemy":
        entrances = {
            f"introduce-enemy-{god}": Scene(
                f"Introduce an Enemy who serves {{{colour}}}",
                figure,
                ("absent",),
                f"present, serving {{{colour}}}",
            )
            for god, colour in (("chaos", "red"), ("law", "blue"))
        }
    else:
        entrance = Scene(f"Introduce {name}", figure, ("absent",), "present")
        entrances = {f"introduce-{figure}": entrance}
    present = tuple(scene.leaves for scene in entrances.values())
    return entrances | {
        f"use-{figure}": Scene(f"Use {name}", figure, present),
        f"remove-{figure}": Scene(f"Remove {name}", figure, present, "gone"),
    }


def _quest_scenes(relic: str) -> dict[str, Scene]:
    quest = f"the quest for the {relic.title()}"
    return {
        f"start-{relic}": Scene(f"Start {quest}", relic, ("not begun",), "under way"),
        f"continue-{relic}": Scene(f"Continue {quest}", relic, ("under way",)),
        f"finish-{relic}": Scene(f"Finish {quest}", relic, ("under way",), "finished"),
    }


SCENES = {
    "establish": Scene("Establish the Champion"),
    "test": Scene("Test the Champion's loyalties"),
    "introduce-world": Scene("Introduce the world"),
    "travel": Scene("Travel the world"),
    "explore": Scene("Explore the world"),
    **{key: scene for figure in FIGURES for key, scene in _figure_scenes(figure).items()},
    **{key: scene for relic in RELICS for key, scene in _quest_scenes(relic).items()},
}


def worded(text: str, forces: Forces) -> str:
    """A label or a standing, with the table's own names for the gods."""
    return text.format(red=forces.red, blue=forces.blue)


def thread_text(thread: str, standing: str, forces: Forces) -> str:
    subject = (
        f"The {thread.title()}" if thread in FIGURES else f"The quest for the {thread.title()}"
    )
    return f"{subject} is {worded(standing, forces)}"


@lru_cache(maxsize=256)
def scene_options(standings: tuple[str, ...], forces: Forces) -> tuple[Option, ...]:
    """Every scene, with those that do not fit how the threads stand barred."""
    now = dict(zip(THREADS, standings, strict=True))
    options = []
    for key, scene in SCENES.items():
        barred = ""
        if scene.thread and now[scene.thread] not in scene.needs:
            standing = thread_text(scene.thread, now[scene.thread], forces)
            barred = f"{standing}, so that scene does not fit."
        words = (key.replace("-", " "), *([scene.thread] if scene.thread and not barred else []))
        options.append(Option(key, worded(scene.label, forces), words=words, barred=barred))
    return tuple(options)
