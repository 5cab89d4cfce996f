import logging
from pathlib import Path
from typing import Annotated

import typer

from hanner.cli import options
from hanner.cli.running import output, protect_inputs
from hanner.corpus.nesting import apart
from hanner.errors import HannerError, needs
from hanner.files.output.formats import printable
from hanner.scheme import to_bioes
from hanner.tagging.tagger import Tagger

logger = logging.getLogger(__name__)


def explain(
    model: options.Model,
    text: Annotated[str, typer.Option(help="One sentence, of up to 80 characters.")],
    out: Annotated[
        Path, typer.Option("--out", "-o", help="The picture: a .png, .svg or .pdf file.")
    ] = Path("attention.png"),
) -> None:
    """Show how a model reads a sentence. Draws its attention, and lists tags and matched words."""
    with needs("train"):
        from hanner.training import inspection
        from hanner.training.storage import load_model
    from rich.console import Console
    from rich.table import Table

    if not 0 < len(text) <= inspection.MAX_TEXT:
        raise HannerError(
            f"--text must have 1 to {inspection.MAX_TEXT} characters, not {len(text)}"
        )
    if out.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise HannerError(f"{out} must end in .png, .svg or .pdf")
    protect_inputs(out, [model])
    loaded = load_model(model)
    backbone, resources = loaded.backbone, loaded.resources
    tags = to_bioes(len(text), apart(Tagger(model).tag(text)))
    table = Table("", "tag", "reading", "begins", "inside", "ends", "alone", box=None)
    for tag, row in zip(tags, inspection.knowledge(resources, text), strict=True):
        cells = [row.character, tag, row.reading, *map(" ".join, row.words.values())]
        table.add_row(*map(printable, cells))
    with output(None) as stream:
        Console(file=stream, markup=False, emoji=False).print(table)
    if unused := [
        n for c, n in (("P", "readings"), ("L", "words")) if c not in backbone.settings.embeddings
    ]:
        logger.info("this model does not use the %s", " or the ".join(unused))
    if maps := inspection.heat_maps(backbone, resources, text):
        inspection.draw(maps, text, out)
        logger.info("wrote %s", out)
    else:
        logger.warning("this model has no attention of its own to draw")
