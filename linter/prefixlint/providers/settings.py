"""Request settings that the cache depends on, by the names in OpenAI's diagnostics."""

from typing import NamedTuple

from prefixlint.model.layout import Layout, Zone
from prefixlint.model.request import STORED_TURN_KEYS, Api
from prefixlint.model.source import Place
from prefixlint.model.values import Fields, Value, field, string
from prefixlint.providers.markers import MARKER_KEYS
from prefixlint.providers.parameters import CACHE_PARAMETERS, GENERATED_KEY, KEY
from prefixlint.providers.rendering import canonical


class Setting(NamedTuple):
    label: str
    reason: str
    paths: tuple[tuple[str, ...], ...]
    routing: bool = False  # It picks the cache, so it may differ between threads.
    anthropic_only: bool = False
    voids: Zone = Zone.TOOLS  # The first part of the prompt that a change of it loses.
    defaults: tuple[str, ...] = ()  # As JSON, the values that mean the same as leaving it out.


OUTPUT_SCHEMA = Setting(
    "output schema",
    "text_format_changed",
    (("response_format",), ("text", "format"), ("text_format",), ("output_config", "format")),
)
SETTINGS = (
    Setting("model", "model_changed", (("model",),), routing=True),
    Setting("cache key", "prompt_cache_key_changed", ((KEY,),), routing=True),
    Setting(
        "service tier",
        "service_tier_changed",
        (("service_tier",),),
        defaults=('"auto"', '"default"'),
    ),
    OUTPUT_SCHEMA,
    Setting(
        "reasoning effort",
        "reasoning_effort_changed",
        (("reasoning_effort",), ("reasoning", "effort")),
    ),
    Setting(
        "verbosity",
        "verbosity_changed",
        (("verbosity",), ("text", "verbosity")),
        defaults=('"medium"',),
    ),
    Setting(
        "`parallel_tool_calls`", "tools_changed", (("parallel_tool_calls",),), defaults=("true",)
    ),
    Setting(
        "thinking setting",
        "input_changed",
        (("thinking",),),
        anthropic_only=True,
        voids=Zone.MESSAGE,
        defaults=('{"type":"disabled"}',),
    ),
    Setting(
        "effort",
        "reasoning_effort_changed",
        (("output_config", "effort"),),
        anthropic_only=True,
        voids=Zone.MESSAGE,
        defaults=('"high"',),
    ),
    Setting(
        "`speed`",
        "service_tier_changed",
        (("speed",),),
        anthropic_only=True,
        voids=Zone.INSTRUCTIONS,
        defaults=('"standard"',),
    ),
    Setting(
        "`tool_choice`",
        "input_changed",
        (("tool_choice",),),
        anthropic_only=True,
        voids=Zone.MESSAGE,
        defaults=('{"type":"auto"}',),
    ),
)
# The fields of a request that decide what it reads from the cache and writes to it.
BEARS_ON_CACHE = frozenset(
    {"messages", "input", "instructions", "system", "tools", "functions", "prompt", "max_tokens"}
    | {*STORED_TURN_KEYS, *CACHE_PARAMETERS, *MARKER_KEYS, GENERATED_KEY}
    | {path[0] for setting in SETTINGS for path in setting.paths}
)


class Chosen(NamedTuple):
    value: Value
    place: Place  # Of its key.
    path: tuple[str, ...]
    is_default: bool


def settings_of(layout: Layout) -> list[Setting]:
    anthropic = layout.request.api is Api.ANTHROPIC
    return [setting for setting in SETTINGS if anthropic or not setting.anthropic_only]


def chosen(body: Fields, setting: Setting) -> Chosen | None:
    for path in setting.paths:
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
