"""Files as people save them, turned into text and TOML."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from splitdice import limits
from splitdice.errors import LimitError, NotFoundError, RulesError, UnreadableError

_LOOKALIKES = {
    r"^\s*```": "a Markdown code fence. Remove it, and the one at the end",
    "[“”„‘’«»]": 'curly quotes. Retype them as straight quotes (")',
    "[\u00a0\u2007\u202f\u3000]": "a non-breaking space. Retype it as a plain space",
    "[\u2212\u2013\u2014]": "a long dash. Retype it as a hyphen (-)",
    "[\u200b\u200e\u200f\ufeff]": "an invisible character. Retype the line",
    r"=\s*(True|False|TRUE|FALSE)\b": "a capital in true or false. Write it in lower case",
    r"=\s*[^\W\d]": "text without quotes, perhaps. Put text in straight quotes",
}


def read_file(path: Path, limit: int | None = limits.RULES_BYTES) -> str:
    """The text of a file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            return decoded(file.read(limit and limit + 1), str(path), limit)
    except FileNotFoundError:
        raise NotFoundError(f"There is no file {path}.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise UnreadableError(f"{path} cannot be read: {reason}.") from None


def decoded(data: bytes, origin: str, limit: int | None = limits.RULES_BYTES) -> str:
    """`data` as text with plain line ends, from UTF-8, UTF-16 or UTF-32, marked or not."""
    if limit and len(data) > limit:
        raise LimitError(f"{origin} is larger than the limit of {limit // 1024:,} KB.")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableError(
            f"{origin}: line {line} is not in a Unicode encoding. Save the file as UTF-8."
        ) from None
    return plain_lines(text)


def plain_lines(text: str) -> str:
    """`text` without a byte-order mark, an end-of-file mark or carriage returns."""
    text = text.lstrip("\ufeff").rstrip("\x1a")
    return re.sub("\r+\n|\r", "\n", text) if "\r" in text else text


def parse_toml(text: str, origin: str) -> dict[str, Any]:
    """The TOML document in `text`. A mistake names its line and the likely cause."""
    if len(text) > limits.RULES_BYTES:
        raise LimitError(f"{origin} is larger than the limit of {limits.RULES_BYTES // 1024} KB.")
    try:
        text.encode()
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), text.split("\n"), origin) from None
    except UnicodeError:
        raise RulesError("This is not valid Unicode. Save it as UTF-8.", origin) from None
    except (RecursionError, ValueError):
        raise RulesError("A value is too long or too deeply nested.", origin) from None


def _syntax_error(message: str, lines: list[str], origin: str) -> RulesError:
    place = re.search(r"at line (\d+)", message)
    number = int(place[1]) if place else len(lines)
    problem = f"This is not valid TOML ({message.partition(' (at ')[0]})."
    for pattern, cause in _LOOKALIKES.items():
        if re.search(pattern, lines[number - 1]):
            problem += f" The line has {cause}."
            break
    return RulesError(problem, origin, line=number)
