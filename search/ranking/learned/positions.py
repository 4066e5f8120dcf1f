"""Signals from offsets alone, which cost little for all of a shortlist at once: a formula's distance from the term, its
section, and its document.
"""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search.formulas.spans import BOX_KINDS
from search.formulas.table import Keys
from search.ranking.learned.bags import Numbers
from search.ranking.learned.layout import Layout, Marks, is_near

Columns = dict[str, NDArray[Any]]

FAR, MANY = 20_000, 50
_BOX_ORDER = {"exercise": -3, "example": -2, "proof": -1, "remark": 1, "theorem": 2, "definition": 3}
_BOX_VALUES = np.array([_BOX_ORDER[kind] for kind in BOX_KINDS])


def position_signals(layout: Layout, rows: Numbers) -> Columns:
    owners, at = layout.owners[rows], layout.offsets[rows]
    bases, (_, _, left, right, _, foreign) = layout.bases[owners], layout.mentions.columns[:, 1:-1]
    alone, own = layout.mentions.only(left + right == 0), layout.mentions.only(foreign == 0)
    return {
        **_nearness(layout, at, alone, own),
        **_mention(layout, at, bases),
        **_section(layout, at, bases, bases + layout.lengths[owners], alone),
        **_box(layout, at),
        **_document(layout, at, owners, alone, own),
        **_statements(layout, rows),
        "form.display": layout.rows["display"][rows],
    }


def _nearness(layout: Layout, at: Numbers, alone: Marks, own: Marks) -> Columns:
    mentions, displays, cores = layout.mentions, layout.displays, layout.cores
    gap, following = at - mentions.before(at)[1], mentions.starts[mentions.after(at)]
    since = at - np.where(is_near(gap), gap, FAR)
    return {
        "nearness.before": _log(gap),
        "nearness.after": _log(following - at),
        "nearness.formulas_before": _count(layout.candidates, since, at),
        "nearness.displays_before": _count(displays, since, at),
        "nearness.displays_after": np.where(is_near(following - at), _count(displays, at + 1, following), MANY),
        "nearness.alone_before": _log(at - alone.before(at)[0]),
        "nearness.alone_after": _log(alone.starts[alone.after(at)] - at),
        "nearness.core_before": _log(at - cores.before(at)[1]),
        "nearness.core_after": _log(cores.starts[cores.after(at)] - at),
        "nearness.own_before": _log(at - own.before(at)[0]),
        "nearness.mentions_just_before": mentions.count(at - 400, at),
        "nearness.mentions_just_after": mentions.count(at, at + 400),
        "nearness.mentions_around": mentions.count(at - 2000, at + 2000),
        "nearness.mentions_later": mentions.count(at, at + 5000) - mentions.count(at - 5000, at),
    }


def _mention(layout: Layout, at: Numbers, bases: Numbers) -> Columns:
    """What the mention that the formula belongs to is like."""
    mentions, following = layout.mentions, layout.mentions.after(at)
    _, last_end, *_, is_foreign = mentions.columns[:, following - 1]
    nearer = following - (at - last_end < 4 * (mentions.starts[following] - at))
    start, end, left, right, uses, _ = mentions.columns[:, nearer]
    emphasis_start, emphasis_end, _ = layout.emphases.before(np.clip(start, bases, None) + 1)
    emphasised = np.minimum((end - start) / np.maximum(emphasis_end - emphasis_start, 1), 1)
    signals = {
        "mention.emphasised": emphasised * (emphasis_end > start),
        "mention.order": _log(nearer - mentions.after(bases)),
        "mention.extended_left": left,
        "mention.extended_right": right,
        "mention.longer_term_uses": uses,
        "mention.fresh": _log(start - mentions.starts[nearer - 1]),
    }
    has_one = is_near(abs(start - at))
    return {name: np.where(has_one, values, -1) for name, values in signals.items()} | {
        "mention.of_another_concept": np.where(is_near(at - last_end), is_foreign, -1),
        "mention.emphases_since": layout.emphases.count(np.maximum(last_end, at - 300), at),
    }


def _section(layout: Layout, at: Numbers, bases: Numbers, ends: Numbers, alone: Marks) -> Columns:
    mentions, displays = layout.mentions, layout.displays
    heading = layout.headings.before(at + 1)
    start, end, level = np.where(is_near(at - heading[0]), heading, (bases, bases, np.ones_like(at)))
    section_end = np.minimum(layout.headings.starts[layout.headings.after(at + 1)], ends)
    _, naming_end, naming_level = layout.naming_headings.before(at + 1)
    is_named = is_near(at - naming_end)
    return {
        "heading.names_term": mentions.count(start, end) > 0,
        "heading.names_it_alone": alone.count(start, end) > 0,
        "heading.nearest_distance": _log(at - naming_end),
        "heading.nearest_displays": np.where(is_named, _count(displays, naming_end, at), MANY),
        "heading.levels_below": np.where(is_named, level - naming_level, -5),
        "place.in_section": _log(at - end),
        "place.displays_in_section": _count(displays, end, at),
        "place.formulas_in_section": _count(layout.candidates, end, at),
        "place.section_density": 1000 * mentions.count(start, section_end) / (section_end - start + 300),
    }


def _box(layout: Layout, at: Numbers) -> Columns:
    """Of the innermost box that holds the formula."""
    starts, ends, _ = backwards = layout.boxes.columns[:, ::-1]
    holds = (starts <= at[:, None]) & (at[:, None] < ends)
    (start, end, kind), is_boxed = backwards[:, holds.argmax(1)], holds.any(1)
    return {
        "box.kind": _BOX_VALUES[kind * is_boxed] * is_boxed,
        "box.names_term": is_boxed & (layout.mentions.count(start, np.minimum(start + 80, end)) > 0),
        "box.displays_before": np.where(is_boxed, _count(layout.displays, start, at), -1),
    }


def _document(layout: Layout, at: Numbers, owners: Numbers, alone: Marks, own: Marks) -> Columns:
    mentions, displays, asked = layout.mentions, layout.displays, layout.excerpts[0].names.every[0]
    facts = [
        (each.hit.rank, each.excerpt.is_japanese == asked.term.is_japanese, each.name == asked)
        for each in layout.excerpts
    ]
    rank, has_own_language, has_own_name = np.array(facts)[owners].T
    bases, length = layout.bases[owners], layout.lengths[owners]
    ends = bases + length
    count = mentions.count(bases, ends)
    first = np.where(count, mentions.starts[mentions.after(bases)], bases)
    return {
        "document.rank": _log(rank),
        "document.own_language": has_own_language,
        "document.own_name": has_own_name,
        "document.foreign_share": (count - own.count(bases, ends)) / (count + 1),
        "document.mentions": _log(count),
        "document.density": 1000 * count / (length + 500),
        "document.alone_share": alone.count(bases, ends) / (count + 1),
        "document.length": _log(length, 10**7),
        "document.display_density": 1000 * displays.count(bases, ends) / (length + 500),
        "place.displays_in_document": _log(displays.count(bases, at)),
        "place.displays_since_first_mention": np.where(at > first, _log(_count(displays, first, at)), -1),
        "place.share_of_mentions_before": mentions.count(bases, at) / (count + 1),
        "place.after_display": _log(at - displays.before(at)[0]),
    }


def _statements(layout: Layout, rows: Numbers) -> Columns:
    """How often its excerpt states each formula, and how many of the documents do, however far from the term."""
    keys, owners = [key.decode() for key in layout.rows["key"][rows].tolist()], layout.owners[rows].tolist()
    sought = Keys(keys)
    tables = (layout.excerpts[owner].hit.reading.table for owner in set(owners))
    stating = Counter(key for table in tables for key in {key for _, key in sought.among(table.rows)})
    candidates = set(layout.candidates.columns[1].tolist())
    repeats = Counter((layout.owners.item(row), key) for row, key in sought.among(layout.rows) if row in candidates)
    return {
        "place.repeats": np.array([repeats[each] for each in zip(owners, keys, strict=True)]),
        "agreement.documents": np.array([stating[key] for key in keys]),
    }


def _count(marks: Marks, starts: Numbers, ends: Numbers) -> Numbers:
    return np.minimum(marks.count(starts, ends), MANY)


def _log(values: Numbers, most: int = FAR) -> NDArray[np.float64]:
    return np.asarray(np.log1p(np.maximum(np.minimum(values, most), 0)))
