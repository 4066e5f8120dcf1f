"""The addresses that every result carries. `reverse` would import all the views, and is slow at forty a search."""

from urllib.parse import quote

from django.urls import get_script_prefix

from search.formulas.readings import Candidate


def document_address(document_id: int) -> str:
    return _address(f"documents/{document_id}/")


def formula_address(key: str) -> str:
    return _address(f"formulas/{key}/")


def image_address(picture: str, candidate: Candidate) -> str:
    """With the key, since a formula's index changes when more of its document is converted."""
    return f"{document_address(candidate.hit.document_id)}formulas/{candidate.index}/{picture}.png?key={candidate.key}"


def _address(path: str) -> str:
    return quote(get_script_prefix()) + path
