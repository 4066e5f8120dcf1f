from django import template

from search.ingest import transcriptions

register = template.Library()


@register.simple_tag
def reads_screenshots() -> bool:
    return transcriptions.transcriber() is not None
