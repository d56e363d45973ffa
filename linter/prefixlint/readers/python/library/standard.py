"""The standard library, and the few packages that stand in for parts of it."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.values import (
    Cause,
    Condition,
    Const,
    Disorder,
    Lifetime,
    Text,
    Unknown,
    Value,
    string,
)
from prefixlint.readers.python.evaluation import dispatch, scopes
from prefixlint.readers.python.evaluation.budget import MAX_ALTERNATIVES
from prefixlint.readers.python.evaluation.merging import either
from prefixlint.readers.python.evaluation.objects import (
    NONE,
    Call,
    Handle,
    Imported,
    next_key,
)
from prefixlint.readers.python.evaluation.secrecy import concealed
from prefixlint.readers.python.evaluation.unknowns import born, derived, opaque, with_name
from prefixlint.readers.python.library import (
    chance,
    clocks,
    containers,
    filling,
    lists,
    mappings,
    ordering,
    paths,
    patterns,
    serialising,
    string_methods,
    templates,
    texts,
)
from prefixlint.readers.python.library.builtins import Function

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_REVERSIBLE = (
    *("base64.b64encode", "base64.urlsafe_b64encode", "base64.b32encode", "base64.b16encode"),
    *("urllib.parse.quote", "urllib.parse.quote_plus", "urllib.parse.urlencode", "html.escape"),
    *("pprint.pformat", "yaml.dump", "yaml.safe_dump"),
)
_LISTINGS = ("os.listdir", "os.scandir", "os.walk", "glob.glob", "glob.iglob")
_READINGS = (
    *("psutil.virtual_memory", "psutil.cpu_percent", "psutil.disk_usage"),
    *("shutil.disk_usage", "os.getloadavg"),
)
_TYPED_IN = (
    *("streamlit.chat_input", "click.prompt", "typer.prompt", "rich.prompt.Prompt.ask"),
    "prompt_toolkit.prompt",
)
_COMPLETIONS = ("concurrent.futures.as_completed", "asyncio.as_completed")
_JOINED_PATHS = ("pathlib.Path", "pathlib.PurePath", "os.path.join")
_PATTERN_FUNCTIONS = ("match", "search", "fullmatch", "sub", "findall")
# For a prompt, these give their first argument back.
_TRANSPARENT = (
    *("os.path.abspath", "os.path.realpath", "os.path.normpath", "os.fspath", "textwrap.indent"),
    *("asyncio.run", "asyncio.create_task", "asyncio.wait_for", "tqdm.tqdm", "tqdm.auto.tqdm"),
    *("types.MappingProxyType", "html.unescape"),
)


def _environment(m: Machine, call: Call) -> Value:
    name, default = string(call.argument(0, "key")) or "", call.argument(1, "default")
    setting = Unknown(
        call.place, Lifetime.PROCESS, Cause.SETTING, key=hash(("environment", name or id(call)))
    )
    setting = with_name(setting, name, call.place)
    if default is None or (isinstance(default, Const) and default.value is None):
        return setting
    return either(Condition(setting, call.place), setting, concealed(default, name))


def _package_folder(m: Machine, call: Call) -> Value:
    package = call.argument(0) or NONE
    name = string(package)
    path = package.path if isinstance(package, Imported) else None
    if name:
        path = m.world.imports.resolve(name, 0, m.frame.module.path)
    folder: Value
    if path:
        folder = paths.path_of((path.parent if path.suffix else path).as_posix(), call.place)
    else:
        folder = opaque(m, call.place)
    return paths.joined(m, [folder, *call.args[1:2]], call.place)


def _package_data(m: Machine, call: Call) -> Value:
    return paths.read(m, _package_folder(m, call), call.place)


def _import_module(m: Machine, call: Call) -> Value:
    """Where only the package is known, it is any of the modules in it."""
    package = string(call.argument(1, "package")) or ""

    def load(given: Value) -> Value:
        name = texts.Flat(given).string if isinstance(given, Text) else ""
        start, gap, _ = name.partition(texts.GAP)
        dots = len(start) - len(start.lstrip("."))
        level = (
            0 if package.isidentifier() and not m.frame.module.name.startswith(package) else dots
        )
        named = (package + start if dots and not level else start).strip(".")
        if not named and not level:
            return opaque(m, call.place)
        found = scopes.imported_module(m, named, level, call.place)
        if named == m.frame.module.name:
            found = Imported(m.frame.module.path, call.place)
        if not gap:
            return found
        inside = m.world.imports.inside(found.path) if isinstance(found, Imported) else []
        if len(inside) >= MAX_ALTERNATIVES:
            m.cut(call.place, f"this may import {len(inside)} modules, and not all are followed")
        options: list[Value] = [
            Imported(path, call.place) for path in inside[: MAX_ALTERNATIVES - 1]
        ]
        return dispatch.one_of([*options, opaque(m, call.place)], id(given), call.place)

    return m.each(texts.spread(call.argument(0, "name") or NONE), load)


def _context_variable(m: Machine, call: Call) -> Value:
    """What it holds is given from out of sight, like an argument."""
    unseen = Unknown(call.place, cause=Cause.PARAMETER, key=next_key())
    held = with_name(unseen, string(call.argument(0)) or "", call.place)
    return Handle(
        "context", {}, call.place, lambda _, __, name, ___: held if name == "get" else None
    )


def _terminal(m: Machine, call: Call) -> Value:
    def act(m: Machine, _: Handle, name: str, use: Call) -> Value | None:
        return born(m, use.place, Cause.INPUT) if name.startswith(("prompt", "input")) else None

    return Handle("terminal", {}, call.place, act)


def _dirname(m: Machine, call: Call) -> Value:
    if known := string(call.argument(0)):
        return paths.path_of(posixpath.dirname(known), call.place)
    return derived(m, call.args, call.place)


def _partial(m: Machine, call: Call) -> Value:
    def act(m: Machine, _: Handle, name: str, later: Call) -> Value | None:
        if name != "__call__" or not call.args:
            return None
        keywords = mappings.merged(m, [call.keywords, later.keywords], later.place)
        function, *given = call.args
        return m.invoke(function, later._replace(args=(*given, *later.args), keywords=keywords))

    return Handle("partial", {}, call.place, act)


def _string_template(m: Machine, call: Call) -> Value:
    template = call.argument(0, "template") or NONE

    def act(m: Machine, _: Handle, name: str, use: Call) -> Value | None:
        if "substitute" not in name:
            return None
        return templates.filled(m, template, use, lambda text: filling.dollars(m, text, use))

    return Handle("template", {"template": template}, call.place, act)


def _unordered(kind: Disorder, m: Machine, call: Call) -> Value:
    has_members = call.args and kind is not Disorder.FILE_SYSTEM
    given = lists.members(m, call.args[0], call.place) if has_members else ()
    return ordering.unordered_list(m, kind, call, given)


def _dedent(change: Callable[[str], str], m: Machine, call: Call) -> Value:
    given = call.argument(0) or NONE
    return m.each(given, lambda text: string_methods.dedented(text, change, call.place))


def _text_buffer(m: Machine, call: Call) -> Value:
    written = m.new_list(call.args[:1], call.place)

    def act(m: Machine, _: Handle, name: str, use: Call) -> Value | None:
        if name == "write":
            lists.append(m, written, use.args)
            return NONE
        if name == "getvalue":
            return texts.join(m, (), lists.contents_of(m, written), use.place)
        return None

    return Handle("buffer", {}, call.place, act)


def _jinja_template(m: Machine, call: Call) -> Value:
    return templates.jinja_template(call.argument(0, "source") or NONE, call, call.keywords)


FUNCTIONS: dict[str, Function] = {
    **chance.FUNCTIONS,
    **clocks.FUNCTIONS,
    **containers.FUNCTIONS,
    **serialising.FUNCTIONS,
    **{name: partial(_dedent, change) for name, change in string_methods.DEDENTS.items()},
    **{f"re.{name}": partial(patterns.apply, name) for name in _PATTERN_FUNCTIONS},
    **dict.fromkeys(_READINGS, lambda m, call: born(m, call.place, Cause.LOOKUP)),
    **dict.fromkeys(_TYPED_IN, lambda m, call: born(m, call.place, Cause.INPUT)),
    **dict.fromkeys(_REVERSIBLE, lambda m, call: derived(m, call.args, call.place, modelled=True)),
    **dict.fromkeys(_TRANSPARENT, lambda m, call: call.argument(0)),
    **dict.fromkeys(_JOINED_PATHS, lambda m, call: paths.joined(m, call.args, call.place)),
    **dict.fromkeys(_LISTINGS, partial(_unordered, Disorder.FILE_SYSTEM)),
    **dict.fromkeys(_COMPLETIONS, partial(_unordered, Disorder.COMPLETION)),
    **dict.fromkeys(("os.getenv", "os.environ.get", "os.environ.__getitem__"), _environment),
    **dict.fromkeys(("importlib.resources.files", "importlib_resources.files"), _package_folder),
    **dict.fromkeys(("importlib.resources.read_text", "pkgutil.get_data"), _package_data),
    "asyncio.gather": lambda m, call: m.new_list(call.args, call.place),
    "functools.partial": _partial,
    "contextvars.ContextVar": _context_variable,
    "importlib.import_module": _import_module,
    "io.StringIO": _text_buffer,
    "jinja2.Template": _jinja_template,
    "os.path.dirname": _dirname,
    "prompt_toolkit.PromptSession": _terminal,
    "rich.console.Console": _terminal,
    "random.sample": partial(_unordered, Disorder.SHUFFLE),
    "random.shuffle": ordering.shuffle,
    "re.compile": patterns.compiled,
    "string.Template": _string_template,
    **dict.fromkeys(("typing.cast", "unicodedata.normalize"), lambda m, call: call.argument(1)),
}
