"""Pages to print: their templates, and the file that holds one."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from splitdice.text import printable

ASSETS = Path(__file__).with_name("templates")

_TEMPLATES = Environment(
    loader=FileSystemLoader(ASSETS),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(**values)


def whole_page(title: str, markup: str) -> str:
    """An HTML file round a sheet's markup, which needs nothing beside it."""
    return render(
        "sheet_page.html",
        title=title,
        sheet=markup,
        style=(ASSETS / "sheet.css").read_text("utf-8"),
        script=(ASSETS / "sheet.js").read_text("utf-8").replace("export ", ""),
    )
