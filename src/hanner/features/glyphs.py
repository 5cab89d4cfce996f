"""Draw every character in every font."""

import logging
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont
from safetensors.numpy import save_file

from hanner.features.characters import Characters, text_of
from hanner.features.variants import build_folding, converted, is_common_han

SIZE = 24
_SHEET_TEXT = "青海南路银行走张伟国华东医药龙书马鸟鱼车门爱学习锂铵镕喆a0,"

logging.getLogger("fontTools").setLevel(logging.ERROR)


class Font:
    def __init__(self, path: Path) -> None:
        with TTFont(path, lazy=True) as tables:
            mapping = tables.getBestCmap() or {}
        self.points = {point for point, glyph in mapping.items() if glyph != ".notdef"}
        self._face = ImageFont.truetype(path, SIZE - 2, layout_engine=ImageFont.Layout.BASIC)
        # Fonts disagree about the baseline, so centre each on a character that fills its box.
        left, top, right, bottom = self._face.getbbox("国", anchor="ms")
        self._origin = ((SIZE - left - right) // 2, (SIZE - top - bottom) // 2)

    def draw(self, forms: tuple[str, ...]) -> np.ndarray:
        """The first of a character's forms that leaves ink, or a blank; never the missing box."""
        image = Image.new("L", (SIZE, SIZE))
        for form in dict.fromkeys(forms):
            if ord(form) in self.points:
                ImageDraw.Draw(image).text(self._origin, form, 255, self._face, anchor="ms")
                if image.getbbox():
                    break
        return np.asarray(image)


def load_glyphs(path: Path) -> np.ndarray:
    """Shape (characters, fonts, 24, 24)."""
    with Image.open(path) as image:
        sheet = np.array(image)
    return sheet.reshape(len(sheet) // SIZE, SIZE, -1, SIZE).transpose(0, 2, 1, 3)


def _as_sheet(glyphs: np.ndarray) -> Image.Image:
    return Image.fromarray(glyphs.transpose(0, 2, 1, 3).reshape(len(glyphs) * SIZE, -1))


def build_glyphs(
    fonts: dict[str, Path], out: Path, contact_sheet: Path | None = None
) -> dict[str, dict[str, int]]:
    """Write `characters.safetensors` and `glyphs.png`, and return each font's coverage.

    The character set is what the first font draws.
    """
    folding = build_folding()
    faces = [Font(path) for path in fonts.values()]
    points = np.unique(folding(np.array([p for p in faces[0].points if p >= ord(" ")])))
    characters = Characters(folding, points.astype(np.int32))
    text = list(text_of(points))
    # The older scripts have many characters only in traditional or Japanese form.
    forms = list(zip(text, converted(text, "s2t"), converted(text, "s2t", "t2jp"), strict=True))
    glyphs = np.zeros((len(characters), len(faces), SIZE, SIZE), np.uint8)
    for channel, face in enumerate(faces):
        glyphs[1:, channel] = [face.draw(character) for character in forms]

    out.mkdir(parents=True, exist_ok=True)
    save_file(characters.to_arrays(), out / "characters.safetensors")
    _as_sheet(glyphs).save(out / "glyphs.png")
    if contact_sheet:
        sample = glyphs[characters.ids(np.array([ord(char) for char in _SHEET_TEXT]))]
        sheet = _as_sheet(255 - sample.transpose(1, 0, 2, 3))
        sheet.resize((sheet.width * 2, sheet.height * 2), Image.Resampling.NEAREST).save(
            contact_sheet, "PNG"
        )

    inked = glyphs.max(axis=(2, 3)) > 0
    common = [point for point in range(0x4E00, 0xA000) if is_common_han(chr(point))]
    common_ids = characters.ids(folding(np.array(common)))
    return {
        name: {"inked": int(inked[:, i].sum()), "inked_gb2312": int(inked[common_ids, i].sum())}
        for i, name in enumerate(fonts)
    }
