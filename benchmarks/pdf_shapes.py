"""Makes extraction/pdf/data/shapes.npz, and measures it on fonts that it does not hold.

    python -m benchmarks.pdf_shapes [--write]

Needs fontTools, and TeX Live for the fonts.
"""

import argparse
import subprocess
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image
from playa.pdftypes import LIT, ContentStream

from extraction.document import SURE_CONFIDENCE, Rectangle
from extraction.pdf import shapes
from extraction.pdf.model import MATH_STYLE, Alphabet, Role
from extraction.pdf.outlines import Outlines
from extraction.pdf.readings import read_shape
from extraction.pdf.symbols import character_in_slot, command_for, plain_form, role_of

KNOWN = [
    "latinmodern-math",
    "STIXTwoMath-Regular",
    "texgyrepagella-math",
    "texgyretermes-math",
    "LibertinusMath-Regular",
    "FiraMath-Regular",
    "XCharter-Math",
]
SLOTTED = [("cmex10", "OMX", range(126)), ("euex10", "OMX", range(72, 97)), ("cmsy10", "OMS", range(65))]
UNSEEN = ["texgyreschola-math", "Erewhon-Math", "Garamond-Math", "KpMath-Regular"]
# The pieces of a delimiter, from the bottom up, with its repeated piece last.
PIECES = {"(": "⎝⎛⎜", ")": "⎠⎞⎟", "[": "⎣⎡⎢", "]": "⎦⎤⎥", "{": "⎩⎨⎧⎪", "}": "⎭⎬⎫⎪", "√": "⎷⌜⏐"}
# These look just like commoner symbols.
LOOK_ALIKES = set("ο∖⊺△▽◊⨿∐⊲◯_⎮⌠⌡⌣⌢ϝ∁♢⋄`´⊥")


def is_wanted(character: str, every_alphabet: bool) -> bool:
    text, style = plain_form(character, MATH_STYLE)
    plain = style.alphabet is Alphabet.PLAIN
    if (
        text in LOOK_ALIKES - {"⊥"}
        or role_of(text) is Role.PART
        or ("GREEK CAPITAL" in unicodedata.name(character, "") and text.isascii())
    ):
        return False
    if style.alphabet in (Alphabet.SANS, Alphabet.MONO):
        return every_alphabet and text.isascii()
    if not plain and (style.bold or not (text.isupper() or text == "1")):
        return False
    if (
        text.isascii()
        and character > "\uffff"
        and not any(
            c in unicodedata.name(character) for c in [f"CAPITAL {text.upper()}", f"SMALL {text.upper()}", "DIGIT"]
        )
    ):
        return False
    if text in "αβγδϵεζηθϑικϰλμνξπϖρϱσςτυϕφχψω" and not style.italic:
        return every_alphabet and not style.bold
    return "!" <= text <= "~" or command_for(text) is not None


def labelled_glyphs(font: TTFont, every_alphabet: bool) -> Iterator[tuple[str, str]]:
    """Each wanted character with the names of its glyphs: plain, for scripts, enlarged and in pieces."""
    variants = font["MATH"].table.MathVariants
    grown = dict(zip(variants.VertGlyphCoverage.glyphs, variants.VertGlyphConstruction, strict=True))
    grown |= dict(zip(variants.HorizGlyphCoverage.glyphs, variants.HorizGlyphConstruction, strict=True))
    for_scripts: dict[str, list[str]] = {}
    table = font["GSUB"].table
    for feature in table.FeatureList.FeatureRecord:
        for index in feature.Feature.LookupListIndex if feature.FeatureTag == "ssty" else ():
            for lookup in table.LookupList.Lookup[index].SubTable:
                for_scripts |= getattr(getattr(lookup, "ExtSubTable", lookup), "alternates", {})
    for code_point, name in font.getBestCmap().items():
        character = chr(code_point)
        if not is_wanted(character, every_alphabet):
            continue
        text, style = plain_form(character, MATH_STYLE)
        yield character, name
        if not style.bold and style.alphabet is Alphabet.PLAIN:
            yield from ((character, other) for other in for_scripts.get(name, [])[: 1 + every_alphabet])
        if name in grown and role_of(text) not in (Role.RELATION, Role.BINARY):
            yield from ((character, record.VariantGlyph) for record in grown[name].MathGlyphVariantRecord[1::2])
            yield from ((character, record.VariantGlyph) for record in grown[name].MathGlyphVariantRecord[2:][-1:])
            parts = grown[name].GlyphAssembly.PartRecords if grown[name].GlyphAssembly else []
            ends = [part.glyph for part in parts if not part.PartFlags]
            if text in PIECES and len(ends) == len(PIECES[text]) - 1:
                yield from zip(PIECES[text], [*ends, parts[1].glyph], strict=True)
            elif text in "⏟⏞":
                yield from ((character, end) for end in ends)


def drawn_glyphs(name: str) -> Iterator[tuple[str, Image.Image, Rectangle]]:
    path = font_file(f"{name}.otf")
    font = TTFont(path)
    program = ContentStream({"Subtype": LIT("OpenType")}, path.read_bytes())
    descendant = {
        "Subtype": LIT("CIDFontType0"),
        "BaseFont": LIT(name),
        "CIDSystemInfo": {"Registry": b"Adobe", "Ordering": b"Identity", "Supplement": 0},
        "FontDescriptor": {"Flags": 4, "FontFile3": program},
    }
    spec = {
        "Type": LIT("Font"),
        "Subtype": LIT("Type0"),
        "Encoding": LIT("Identity-H"),
        "DescendantFonts": [descendant],
    }
    with closing(Outlines(spec)) as outlines:
        for character, glyph in dict.fromkeys(labelled_glyphs(font, name in KNOWN[:2])):
            if picture := outlines.picture(font.getGlyphID(glyph)):
                yield character, picture, outlines.ink(font.getGlyphID(glyph))


def slotted_glyphs(name: str, layout: str, codes: range) -> Iterator[tuple[str, Image.Image, Rectangle]]:
    program = ContentStream({}, font_file(f"{name}.pfb").read_bytes())
    spec = {"Type": LIT("Font"), "Subtype": LIT("Type1"), "FontDescriptor": {"Flags": 4, "FontFile": program}}
    with closing(Outlines(spec | {"BaseFont": LIT(name)})) as outlines:
        for code in codes:
            character = character_in_slot(layout, code)
            if character not in LOOK_ALIKES and (picture := outlines.picture(code)):
                yield character, picture, outlines.ink(code)


def font_file(name: str) -> Path:
    return Path(subprocess.check_output(["kpsewhich", name], text=True).strip())


def write() -> None:
    glyphs = [glyph for name in KNOWN for glyph in drawn_glyphs(name)]
    glyphs += (glyph for font in SLOTTED for glyph in slotted_glyphs(*font))
    glyphs.sort(key=lambda glyph: glyph[0])
    np.savez_compressed(
        Path(shapes.__file__).with_name("data") / "shapes.npz",
        labels=np.array([ord(character) for character, _, _ in glyphs], np.int32),
        pictures=np.rint([shapes.thumbnail(picture) * shapes.LEVELS for _, picture, _ in glyphs]).astype(np.uint8),
        boxes=np.rint([(100 * (ink[2] - ink[0]), 100 * ink[1], 100 * ink[3]) for _, _, ink in glyphs]).astype(np.int16),
    )
    print(f"{len(glyphs)} glyphs written")


def measure() -> None:
    for name in UNSEEN:
        tally: Counter[tuple[bool, bool]] = Counter()
        for character, picture, ink in drawn_glyphs(name):
            text, _, confidence = read_shape(shapes.Shape(picture, ink))
            tally[text == plain_form(character, MATH_STYLE)[0], confidence >= SURE_CONFIDENCE] += 1
        right, sure = tally[True, True] + tally[True, False], tally[True, True] + tally[False, True]
        total = tally.total()
        print(
            f"{name:20} {total} glyphs, right {right / total:.3f}, sure {sure / total:.3f}, "
            f"right when sure {tally[True, True] / sure:.3f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--write", action="store_true")
    if parser.parse_args().write:
        write()
    measure()
