"""The pieces from which renderers build tall brackets."""

BRACKET_PIECES = {
    piece: bracket
    for pieces, bracket in {
        "⎛⎜⎝": "(", "⎞⎟⎠": ")", "⎡⎢⎣": "[", "⎤⎥⎦": "]", "⎧⎨⎩": "{", "⎫⎬⎭": "}", "∣|⏐": "|", "∥‖": "‖",
    }.items()
    for piece in pieces
}  # fmt: skip
