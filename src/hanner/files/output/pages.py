"""Self-contained HTML pages. Every value is escaped."""

from collections.abc import Iterator

from jinja2 import Environment, PackageLoader, StrictUndefined

from hanner.files.output.highlighting import Palette, marks

_ENVIRONMENT = Environment(
    loader=PackageLoader("hanner.files.output"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.globals.update(marks=marks)


def render(template: str, **values: object) -> Iterator[str]:
    return _ENVIRONMENT.get_template(template).generate(palette=Palette(), **values)
