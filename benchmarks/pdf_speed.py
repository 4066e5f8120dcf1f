"""The PDF reader's CPU time and memory, beside a bare loop that only asks PDFium about each glyph.

python -m benchmarks.pdf_speed FILE...
"""

import argparse
import ctypes
import resource
import time
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extraction.pdf import read_pdf


def bare_loop(data: bytes) -> int:
    """Each glyph's code, font, size, box and origin. Returns the number of pages."""
    name, flags = ctypes.create_string_buffer(128), ctypes.c_int()
    left, right, bottom, top, x, y = (ctypes.c_double() for _ in range(6))
    with closing(pdfium.PdfDocument(data)) as pdf:
        for page in pdf:
            with closing(page), closing(page.get_textpage()) as text:
                handle = text.raw
                for index in range(text.count_chars()):
                    raw.FPDFText_GetUnicode(handle, index)
                    raw.FPDFText_GetFontInfo(handle, index, name, len(name), flags)
                    raw.FPDFText_GetFontSize(handle, index)
                    raw.FPDFText_GetCharBox(handle, index, left, right, bottom, top)
                    raw.FPDFText_GetCharOrigin(handle, index, x, y)
        return len(pdf)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    pages, bare, reader = 0, 0.0, 0.0
    for path in parser.parse_args().files:
        data = path.read_bytes()
        start = time.process_time()
        pages += bare_loop(data)
        middle = time.process_time()
        read_pdf(data)
        bare, reader = bare + middle - start, reader + time.process_time() - middle
    print(f"{pages} pages; a CPU second: bare loop {pages / bare:.1f}, reader {pages / reader:.1f}")
    print(f"the reader costs {reader / bare:.2f} times the loop")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
