"""Buttons and menus. All that one means is in its `custom_id`, so it outlives the process."""

import re
from collections.abc import Sequence
from hashlib import sha256
from typing import Any, Literal, NamedTuple, Protocol, Self, TypeAlias, cast

import discord
from discord import ui

from splitdice.discord.fitting import clipped
from splitdice.engine.state import Seat

Verb: TypeAlias = Literal[
    "show", "more", "open", "pick", "dice", "type", "undo", "form", "sure", "upon", "read"
]
_PATTERN = (
    r":(?P<table>[a-z0-9]+):(?P<seat>-?[0-9]+):(?P<verb>[a-z]+):(?P<prompt>[^:]*):(?P<arg>.*)"
)
_LABEL = 80
_OPTION = 100


class Order(NamedTuple):
    table: str
    seat: Seat
    """Whose control it is. An onlooker's is anyone's."""
    verb: Verb
    prompt: str = ""
    """The mark of the prompt that it was drawn for, stamp and all."""
    arg: str = ""

    def custom_id(self, kind: str) -> str:
        return ":".join(map(str, (kind, *self)))

    @classmethod
    def read(cls, custom_id: str) -> Self | None:
        if found := re.fullmatch(f"[a-z]+{_PATTERN}", custom_id):
            table, seat, verb, prompt, arg = found.groups()
            return cls(table, int(seat), cast(Verb, verb), prompt, arg)
        return None


class Obeying(Protocol):
    async def obey(self, interaction: discord.Interaction[Any], custom_id: str) -> None: ...


def mark(*parts: str) -> str:
    """A short name for something whose own could be too long for Discord."""
    return sha256(repr(parts).encode()).hexdigest()[:12]


class _Obeyed:
    """A control that outlives the bot's run, since its id says all that it does."""

    @classmethod
    async def from_custom_id(
        cls: Any, _: discord.Interaction[Any], item: ui.Item[Any], __: re.Match[str], /
    ) -> Any:
        return cls(item)

    async def callback(self: Any, interaction: discord.Interaction[Any]) -> None:
        await cast(Obeying, interaction.client).obey(interaction, self.custom_id)


class Button(_Obeyed, ui.DynamicItem[ui.Button[Any]], template=f"button{_PATTERN}"): ...


class Menu(_Obeyed, ui.DynamicItem[ui.Select[Any]], template=f"menu{_PATTERN}"): ...


def button(order: Order, label: str, row: int, *, main: bool = False) -> Button:
    style = discord.ButtonStyle.primary if main else discord.ButtonStyle.secondary
    item: ui.Button[Any] = ui.Button(
        label=clipped(label, _LABEL), style=style, custom_id=order.custom_id("button")
    )
    return Button(item, row=row)


def menu(
    order: Order, hint: str, options: Sequence[discord.SelectOption], row: int, most: int = 1
) -> Menu:
    item: ui.Select[Any] = ui.Select(
        custom_id=order.custom_id("menu"),
        placeholder=clipped(hint, _OPTION),
        options=list(options),
        max_values=most,
    )
    return Menu(item, row=row)


def choice(
    value: str, label: str, detail: str = "", *, default: bool = False
) -> discord.SelectOption:
    shown, about = clipped(label, _OPTION) or "(none)", clipped(detail, _OPTION) or None
    return discord.SelectOption(label=shown, value=value, description=about, default=default)


def panel_of(*items: Button | Menu) -> ui.View:
    view = ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    # Stopped, so that discord.py keeps nothing of it: its items are found by their templates.
    view.stop()
    return view
