"""Short names for formulas, equal however a formula is spelled."""

import hashlib

from extraction.tex.normal import normal_form


def formula_key(tex: str) -> str:
    return normal_key(normal_form(tex))


def normal_key(normal: str) -> str:
    return _digest(normal)


def picture_key(image_url: str) -> str:
    return _digest(f"picture {image_url}")


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()
