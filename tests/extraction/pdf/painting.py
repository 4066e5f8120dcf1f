"""Content streams for the `painted` fixture, whose pages are 400 by 600 points with y growing upwards."""


def put(text, x, y=300, size=10):
    """Letters are italic, unless they make a name."""
    font = b"I" if len(text) == 1 and text.isalpha() else b"R"
    return b"BT /%s %g Tf %.2f %.2f Td <%s> Tj ET " % (font, size, x, y, text.encode().hex().encode())


def symbol(code, x, y=300, size=10):
    return b"BT /S %g Tf %.2f %.2f Td <%02x> Tj ET " % (size, x, y, code)


def between_lines(*content):
    """Prose over and under a display at y = 300."""
    above = put("The quantity that we are looking for is given by the following formula", 40, 335)
    return above + b"".join(content) + put("where each of the letters has its usual meaning in these notes.", 40, 265)
