"""Joins the pages' blocks into one text."""

from collections.abc import Iterable, Iterator

from extraction.builder import DocumentBuilder
from extraction.document import BoxKind
from extraction.pdf.blocks import Block
from extraction.pdf.pieces import Prose

# A slide is an overlay of the next when this share of its text comes again.
_OVERLAY_SHARE = 0.5
_LONGEST_BOX = 14  # blocks
_LONGEST_TITLE = 40  # characters in a box's first block, if that is only its title


def without_overlays(pages: Iterable[list[Block]], *, are_slides: bool) -> Iterator[Block]:
    """Of a slide that is uncovered step by step, the last step, and then whatever only earlier steps showed."""
    held: list[Block] = []
    earlier: list[Block] = []
    for blocks in pages:
        text = "".join(block.key for block in blocks)
        gone = [block for block in held if block.key not in text]
        repeated = 1 - sum(len(block.key) for block in gone) / max(sum(len(block.key) for block in held), 1)
        if are_slides and held and blocks and held[0].key in text and repeated >= _OVERLAY_SHARE:
            earlier = [block for block in earlier if block.key not in text] + gone
        else:
            yield from held + earlier
            earlier = []
        held = blocks
    yield from held + earlier


def write_blocks(blocks: Iterable[Block], builder: DocumentBuilder) -> None:
    box: BoxKind | None = None
    length = page = 0
    in_italics = False
    for block in blocks:
        length += 1
        # Only the mark at its end closes a proof, but a title on a line of its own is apart from what it opens.
        parted = box != "proof" and length > 1 and (block.set_apart or (block.page != page and not block.runs_on))
        parted |= in_italics and block.italic is False and not block.runs_on
        if box and (block.level or block.box or parted or length > _LONGEST_BOX or abs(block.page - page) > 1):
            builder.end_box()
            box = None
        if block.box:
            box, length = block.box, int(len(block.key) > _LONGEST_TITLE)
            in_italics = bool(block.italic) and box != "proof"
            builder.start_box(block.box)
        if block.level:
            builder.start_heading(block.level)
        elif block.runs_on and block.page - page in (0, 1):
            builder.text(" ")
        else:
            builder.paragraph()
        builder.turn_to(block.page)
        _write_pieces(block, builder)
        if block.level:
            builder.end_heading()
        if box and block.ends_proof:
            builder.end_box()
            box = None
        page = block.page


def _write_pieces(block: Block, builder: DocumentBuilder) -> None:
    for piece in block.pieces:
        if isinstance(piece, Prose):
            builder.text(piece.text, emphasised=piece.emphasised and not block.level)
        elif piece.tex != "":
            builder.formula(
                piece.tex,
                display=piece.display,
                number=piece.number,
                page=block.page,
                bbox=piece.bbox,
                confidence=piece.confidence,
            )
