"""Request settings that the cache depends on."""

from typing import NamedTuple

from prefixlint.model.layout import Layout
from prefixlint.model.request import STORED_TURN_KEYS
from prefixlint.model.source import Place
from prefixlint.model.terms import Setting
from prefixlint.model.values import Fields, Value, field, string
from prefixlint.providers.markers import MARKER_KEYS
from prefixlint.providers.parameters import (
    CACHE_PARAMETERS,
    GENERATED_KEY,
    SINGLE_USE,
    STORED_CACHE,
)
from prefixlint.providers.rendering import canonical
from prefixlint.providers.vendors import APIS, VENDORS

_DECLARED = (*(api.settings for api in reversed(APIS)), *(vendor.settings for vendor in VENDORS))
SETTINGS = tuple(dict.fromkeys(setting for settings in _DECLARED for setting in settings))
# The fields of a request that decide what it reads from the cache and writes to it.
BEARS_ON_CACHE = frozenset(
    {"tools", "functions", "prompt", "max_tokens", GENERATED_KEY, STORED_CACHE, SINGLE_USE}
    | {key for api in APIS for key in (api.turns_key, api.system_key) if key}
    | {*STORED_TURN_KEYS, *CACHE_PARAMETERS, *MARKER_KEYS}
    | {path[0] for setting in SETTINGS for path in setting.paths}
)

# The fields that an API's `canonical` takes those from.
MOVED = frozenset(key for api in APIS for key in api.moved_keys)


class Chosen(NamedTuple):
    value: Value
    place: Place  # Of its key.
    path: tuple[str, ...]
    is_default: bool


def settings_of(layout: Layout) -> tuple[Setting, ...]:
    """A gateway translates the settings of its API only for the vendors that have their like."""
    model = layout.model
    if model and model.vendor.marking is None:
        return model.vendor.settings
    return layout.request.api.settings


def chosen(body: Fields, setting: Setting) -> Chosen | None:
    for path in setting.paths:
        if path[0] not in body.entries:
            continue
        holder = field(body, *path[:-1])
        if isinstance(holder, Fields) and (value := holder.get(path[-1])):
            is_default = bool(setting.defaults) and canonical(value) in setting.defaults
            return Chosen(value, holder.keys.get(path[-1], value.place), path, is_default)
    return None


def differ(one: Chosen | None, other: Chosen | None) -> bool:
    """Whether both are known, and not the same. None stands for a setting that is left out."""
    spellings = {
        canonical(None if not given or given.is_default else given.value) for given in (one, other)
    }
    return None not in spellings and len(spellings) > 1


def image_details(layout: Layout) -> dict[str, tuple[str, Place]]:
    """The `detail` of each image whose address is known."""
    details = {}
    for segment in layout.segments:
        image = field(segment.block.value, "image_url")
        holder = image if isinstance(image, Fields) else segment.block.value
        if not isinstance(holder, Fields):
            continue
        if address := string(holder.get("url") or holder.get("image_url") or holder.get("file_id")):
            place = holder.keys.get("detail", holder.place)
            details[address] = string(holder.get("detail")) or "auto", place
    return details
