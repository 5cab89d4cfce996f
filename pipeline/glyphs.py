from hanner.files.writing import replacing, write_json
from pipeline import params, paths


def glyphs() -> None:
    """Draw each character at 24×24 in each font, with coverage and a contact sheet."""
    from hanner.corpus.bundles import FONTS
    from hanner.features.glyphs import build_glyphs

    fonts = {name: paths.RAW_FONTS / file for name, file in FONTS[params.load().resources].items()}
    with replacing(paths.GLYPHS) as draft, replacing(paths.METRICS / "glyphs.png") as sheet:
        coverage = build_glyphs(fonts, draft, contact_sheet=sheet)
    write_json(paths.METRICS / "glyphs.json", coverage)
