"""The public Python API. Import it from `splitdice`, not from here."""

from typing import Any

from splitdice.results import Result


def _shown(result: Result, *, as_figure: bool) -> Any:
    from splitdice.api.showing import shown

    return shown(result, as_figure=as_figure)


Result._shown = _shown
