"""Where each API takes a marker. Checked on 2026-12-29, and held against the SDKs' types."""

from prefixlint.model.layout import Holder, Verdict
from prefixlint.model.request import Api, Request, Route, Site
from prefixlint.model.values import Fields, string
from prefixlint.providers.tool_lists import is_deferred

BREAKPOINT = "prompt_cache_breakpoint"
CACHE_CONTROL = "cache_control"
MARKER_KEYS = (BREAKPOINT, CACHE_CONTROL)

RESPONSES_BLOCKS = frozenset({"input_text", "input_image", "input_file"})
RESPONSES_USER_BLOCKS = frozenset({"input_audio", "input_video_reference"})
CHAT_BLOCKS = frozenset({"text"})
CHAT_USER_BLOCKS = frozenset({"image_url", "input_audio", "file"})
ANTHROPIC_REFUSING_BLOCKS = frozenset({"thinking", "redacted_thinking"})

# Only these are judged, so that a block type newer than this release breaks nobody's build.
_KNOWN_BLOCKS = (
    RESPONSES_BLOCKS
    | RESPONSES_USER_BLOCKS
    | CHAT_BLOCKS
    | CHAT_USER_BLOCKS
    | {"output_text", "refusal", "reasoning_text", "summary_text"}
)


def native_key(api: Api) -> str:
    return CACHE_CONTROL if api is Api.ANTHROPIC else BREAKPOINT


def text_type(api: Api) -> str:
    return "text" if api in (Api.CHAT, Api.ANTHROPIC) else "input_text"


def judge(request: Request, key: str, holder: Holder, on: Fields, role: str) -> Verdict:
    if request.site is not Site.CALL:
        return Verdict.ACCEPTED
    if request.route is Route.GATEWAY and request.api is not Api.ANTHROPIC:
        refused = holder is Holder.INSTRUCTIONS and key == BREAKPOINT
        return Verdict.REFUSED if refused else Verdict.ACCEPTED
    if key != native_key(request.api):
        return Verdict.FOREIGN
    if request.api is Api.ANTHROPIC:
        if _anthropic_refuses(holder, on):
            return Verdict.REFUSED
        return Verdict.DISPUTED if holder is Holder.NESTED else Verdict.ACCEPTED
    if holder not in (Holder.BLOCK, Holder.NESTED):
        return Verdict.REFUSED
    return _judge_openai_block(request.api, string(on.get("type")), role)


def _anthropic_refuses(holder: Holder, on: Fields) -> bool:
    if holder is Holder.TOOL:
        return is_deferred(on)
    return (
        holder is Holder.MESSAGE
        or string(on.get("type")) in ANTHROPIC_REFUSING_BLOCKS
        or string(on.get("text")) == ""
    )


def _judge_openai_block(api: Api, kind: str | None, role: str) -> Verdict:
    if kind not in _KNOWN_BLOCKS:
        return Verdict.ACCEPTED
    if api is Api.CHAT:
        anywhere, for_users = CHAT_BLOCKS, CHAT_USER_BLOCKS
    elif kind == "output_text":
        return Verdict.DISPUTED
    elif role == "assistant":
        return Verdict.REFUSED
    else:
        anywhere, for_users = RESPONSES_BLOCKS, RESPONSES_USER_BLOCKS
    takes = kind in anywhere or (kind in for_users and role in ("user", ""))
    return Verdict.ACCEPTED if takes else Verdict.REFUSED
