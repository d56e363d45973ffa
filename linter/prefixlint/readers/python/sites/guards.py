"""Tells whether a test that stayed open may keep a request's cache fields from its model."""

from __future__ import annotations

from collections.abc import Iterator

from prefixlint.model.request import Api
from prefixlint.model.values import (
    Cause,
    Condition,
    Lifetime,
    string,
)
from prefixlint.providers.catalog import profile_of
from prefixlint.readers.python.evaluation.merging import MERGED, leaves
from prefixlint.readers.python.evaluation.names import Meaning, meaning_of
from prefixlint.readers.python.evaluation.objects import NONE
from prefixlint.readers.python.sites.capture import Capture
from prefixlint.readers.python.sites.contents import Contents
from prefixlint.readers.python.sites.paths import Path


def is_guarded(capture: Capture, path: Path, api: Api, has_markers: bool) -> bool:
    """Whether a test that we could not decide may tie this path's cache fields to the model."""
    model = capture.body.get("model")
    picks = {condition.subject.key for condition in Contents(model).conditions} if model else set()
    on_options = {
        part.key
        for key, value in capture.body.entries.items()
        if key.startswith("prompt_cache")
        for condition in Contents(value).conditions
        for part in _with_parts(condition)
    }
    profile = profile_of(string(path.body.get("model")) or api.family)
    vendor = repr(profile.vendor.name.lower()) if profile else ""
    # Without markers, a test that only picks among texts or tools bears on no cache field.
    taken = (each for each in path.tests if has_markers or each[0].key in on_options)
    tests = [
        condition
        for condition, holds in (*taken, *capture.moment.assumptions)
        if not _only_picks_a_backend(condition, holds, vendor)
        if condition.subject.name != MERGED or condition.key in on_options
    ]
    for condition in tests:
        subject = condition.subject
        merely_set = condition.equals is None and meaning_of(subject.last_name) is Meaning.SETTING
        if subject.traits.about_model and subject.key not in picks and not merely_set:
            return True
    is_one_of_several = len({string(leaf) for leaf in leaves(model or NONE)} - {None}) > 1
    return is_one_of_several and any(
        condition.key in on_options
        and condition.subject.lifetime < Lifetime.DAY
        and condition.subject.cause is Cause.OPAQUE
        and condition.subject.name != MERGED
        for condition in tests
    )


def _only_picks_a_backend(condition: Condition, holds: bool, vendor: str) -> bool:
    if holds:
        return (condition.equals or "?").lower() == vendor
    return condition.equals is not None and condition.subject.last_name == "provider"


def _with_parts(condition: Condition) -> Iterator[Condition]:
    yield condition
    for part in Contents(condition.definition).conditions if condition.definition else ():
        yield from _with_parts(part)
