"""Questions about a request's tool list as a whole."""

from prefixlint.model.layout import Layout
from prefixlint.model.request import Api
from prefixlint.model.values import Fields, Hole, Run, Unknown, Value, field, holes, plain

_SCHEMA_KEYS = ("parameters", "input_schema", "function")


def tools_key(body: Fields) -> str:
    """Chat still takes the list under its older name."""
    return "functions" if body.get("functions") and not body.get("tools") else "tools"


def listed_tools(body: Fields) -> Value | None:
    return body.get(tools_key(body))


def open_lists(layout: Layout) -> list[Hole]:
    """The stretches of the list whose members are not spelled out."""
    return [next(holes(t.value)) for t in layout.tools if isinstance(t.value, Run | Unknown)]


def is_deferred(tool: Value) -> bool:
    return plain(field(tool, "defer_loading")) is True


def defined_by(tool: Value, key: str) -> Value | None:
    """A field of its definition, which some APIs nest under `function`."""
    return field(tool, key) or field(tool, "function", key)


def is_spelled_out(tool: Value) -> bool:
    """Whether its schema is in sight, and so its size."""
    return any(isinstance(field(tool, key), Fields) for key in _SCHEMA_KEYS)


def restricting_tools(layout: Layout) -> str:
    """How to narrow the choice of tools for one step. A borrowed API may lack its means."""
    api, model = layout.request.api, layout.model
    is_borrowed = api.lent and model is not None and api not in model.vendor.apis
    return Api.restricting_tools if is_borrowed else api.restricting_tools


def rendered_tools(layout: Layout) -> dict[str | None, Value]:
    """The tools that are part of the prefix, by name; None stands for those without a known one."""
    return {tool.name: tool.value for tool in layout.tools if not is_deferred(tool.value)}
