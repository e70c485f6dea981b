"""The words that reach a game's own prompts: `/damage`, or in full `/rest.damage`."""

from collections import Counter
from collections.abc import Iterable, Sequence

from splitdice.engine.prompts import AnyPrompt
from splitdice.text import folded


def called(prompts: Iterable[AnyPrompt], word: str) -> list[AnyPrompt]:
    """The prompts with that id, or else those that have it within their move."""
    prompts, word = list(prompts), folded(word)
    exact = [prompt for prompt in prompts if folded(prompt.id) == word]
    return exact or [prompt for prompt in prompts if _short(prompt.id) == word]


def words(prompts: Sequence[AnyPrompt]) -> list[str]:
    """The shortest word that reaches each prompt."""
    shared = Counter(map(_short, {prompt.id for prompt in prompts}))
    return [_short(p.id) if shared[_short(p.id)] == 1 else p.id for p in prompts]


def _short(prompt_id: str) -> str:
    return prompt_id.rpartition(".")[2]
