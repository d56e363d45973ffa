"""The standard library, and the few packages that stand in for parts of it."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.values import (
    Cause,
    Choice,
    Condition,
    Const,
    Disorder,
    Fields,
    Items,
    Lifetime,
    Run,
    Text,
    Unknown,
    Value,
    string,
)
from prefixlint.readers.python.evaluation import classes
from prefixlint.readers.python.evaluation.merging import either
from prefixlint.readers.python.evaluation.objects import (
    NONE,
    Call,
    Handle,
    Imported,
    Instance,
    Window,
    call_with,
)
from prefixlint.readers.python.evaluation.unknowns import (
    altered,
    born,
    christened,
    derived,
    opaque,
)
from prefixlint.readers.python.library import (
    chance,
    clocks,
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
from prefixlint.readers.python.library.constants import as_data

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
_TYPED_IN = ("streamlit.chat_input", "click.prompt", "typer.prompt", "rich.prompt.Prompt.ask")
_MAX_COPY_DEPTH = 12


def _environment(m: Machine, call: Call) -> Value:
    name, default = string(call.argument(0, "key")) or "", call.argument(1, "default")
    setting = Unknown(
        call.place, Lifetime.PROCESS, Cause.SETTING, key=hash(("environment", name or id(call)))
    )
    setting = christened(setting, name, call.place)
    has_default = default is not None and not (isinstance(default, Const) and default.value is None)
    return (
        either(Condition(setting, call.place), setting, default)
        if default and has_default
        else setting
    )


def _first(m: Machine, call: Call) -> Value | None:
    return call.argument(0)


def copied(m: Machine, value: Value, depth: int) -> Value:
    contents = m.view(value)
    if depth < 0 or isinstance(value, Instance):
        return value
    m.spend()
    if isinstance(contents, Choice):
        then, otherwise = (copied(m, side, depth) for side in (contents.then, contents.otherwise))
        return replace(contents, then=then, otherwise=otherwise)
    if isinstance(contents, Run):
        return replace(contents, items=tuple(copied(m, item, depth) for item in contents.items))
    if isinstance(contents, Items):
        items = tuple(copied(m, item, depth - 1) for item in contents.items)
        return m.own(replace(contents, items=items))
    if isinstance(contents, Fields):
        # What a turn says is the same words in the copy.
        entries = {
            key: entry if isinstance(entry, Unknown) else copied(m, entry, depth - 1)
            for key, entry in contents.entries.items()
        }
        return m.own(replace(contents, entries=entries))
    if isinstance(contents, Unknown):
        return altered(contents, key=hash((contents.key, "copy")))
    return value


def _package_folder(m: Machine, call: Call) -> Value:
    package = call.argument(0) or NONE
    name = string(package)
    path = package.path if isinstance(package, Imported) else None
    if name:
        path = m.world.index.resolve(name, 0, m.frame.module.path)
    folder = (
        paths.path_of((path.parent if path.suffix else path).as_posix(), call.place)
        if path
        else opaque(m, call.place)
    )
    return paths.joined(m, [folder, *call.args[1:2]], call.place)


def _dirname(m: Machine, call: Call) -> Value:
    known = string(call.argument(0))
    return (
        paths.path_of(posixpath.dirname(known), call.place)
        if known
        else derived(m, call.args, call.place)
    )


def _replaced(m: Machine, call: Call) -> Value:
    def change(original: Value) -> Value:
        if isinstance(original, Instance):
            return classes.with_changes(m, original, call.keywords)
        return mappings.merged(m, [original, call.keywords], call.place)

    return m.each(call.argument(0) or NONE, change)


def _partial(m: Machine, call: Call) -> Value:
    def act(m: Machine, _: Handle, name: str, later: Call) -> Value | None:
        if name != "__call__" or not call.args:
            return None
        keywords = mappings.merged(m, [call.keywords, later.keywords], later.place)
        return m.invoke(
            call.args[0], later._replace(args=(*call.args[1:], *later.args), keywords=keywords)
        )

    return Handle("partial", {}, call.place, act)


def _string_template(m: Machine, call: Call) -> Value:
    def act(m: Machine, template: Handle, name: str, use: Call) -> Value | None:
        if "substitute" not in name:
            return None
        return m.each(
            template.data["template"],
            lambda text: (
                filling.dollars(m, text, use)
                if isinstance(text, Text)
                else derived(m, [text, *use.values], use.place)
            ),
        )

    return Handle("template", {"template": call.argument(0, "template") or NONE}, call.place, act)


def _deque(m: Machine, call: Call) -> Value:
    limit = call.argument(1, "maxlen")
    size = as_data(m, limit) if limit else None
    kind = Items if size is None or (type(size) is int and size < 4) else Window
    return m.own(kind(lists.members(m, call.argument(0) or NONE, call.place), call.place))


def _defaultdict(m: Machine, call: Call) -> Value:
    shown = (m.invoke(call.args[0], call_with(call.place)),) if call.args else ()
    return m.own(Fields({}, {}, call.place, Run(opaque(m, call.place), shown, call.place)))


def _fromkeys(m: Machine, call: Call) -> Value:
    return m.new_list(lists.members(m, call.argument(0) or NONE, call.place), call.place)


def _unordered(kind: Disorder, m: Machine, call: Call) -> Value:
    given = (
        lists.members(m, call.args[0], call.place)
        if call.args and kind is not Disorder.FILE_SYSTEM
        else ()
    )
    return ordering.unordered_list(m, kind, call, given)


def _dedent(change: Callable[[str], str], m: Machine, call: Call) -> Value:
    given = call.argument(0) or NONE
    return m.each(given, lambda text: string_methods.dedented(text, change, call.place))


def _tally(m: Machine, call: Call) -> Value | None:
    if call.values:
        return None
    zero = Const(0, call.place)
    return m.own(Fields({}, {}, call.place, Run(opaque(m, call.place), (zero,), call.place)))


def _count(m: Machine, call: Call) -> Value:
    def act(m: Machine, _: Handle, name: str, use: Call) -> Value | None:
        return born(m, use.place, Cause.COUNTER) if name == "__next__" else None

    return Handle("count", {}, call.place, act)


def _text_buffer(m: Machine, call: Call) -> Value:
    written = m.new_list(call.args[:1], call.place)

    def act(m: Machine, _: Handle, name: str, use: Call) -> Value | None:
        if name == "write":
            lists.append(m, written, use.args)
            return NONE
        if name == "getvalue":
            parts = texts.joined(m, (), lists.contents_of(m, written), use.place)
            return texts.text_from(m, parts, use.place)
        return None

    return Handle("buffer", {}, call.place, act)


FUNCTIONS: dict[str, Function] = {
    **clocks.FUNCTIONS,
    **chance.FUNCTIONS,
    **serialising.FUNCTIONS,
    **{name: partial(_dedent, change) for name, change in string_methods.DEDENTS.items()},
    **dict.fromkeys(_READINGS, lambda m, call: born(m, call.place, Cause.LOOKUP)),
    **dict.fromkeys(_TYPED_IN, lambda m, call: born(m, call.place, Cause.INPUT)),
    "collections.Counter": _tally,
    "itertools.count": _count,
    "io.StringIO": _text_buffer,
    **dict.fromkeys(_REVERSIBLE, lambda m, call: derived(m, call.args, call.place, faithful=True)),
    **dict.fromkeys(_LISTINGS, partial(_unordered, Disorder.FILE_SYSTEM)),
    **dict.fromkeys(
        ("concurrent.futures.as_completed", "asyncio.as_completed"),
        partial(_unordered, Disorder.COMPLETION),
    ),
    **dict.fromkeys(("os.getenv", "os.environ.get", "os.environ.__getitem__"), _environment),
    **dict.fromkeys(
        (
            "os.path.abspath",
            "os.path.realpath",
            "os.path.normpath",
            "os.fspath",
            "textwrap.indent",
            "asyncio.run",
            "asyncio.create_task",
            "asyncio.wait_for",
            "tqdm.tqdm",
            "tqdm.auto.tqdm",
            "types.MappingProxyType",
        ),
        _first,
    ),
    **dict.fromkeys(
        ("pathlib.Path", "pathlib.PurePath", "os.path.join"),
        lambda m, call: paths.joined(m, call.args, call.place),
    ),
    **{
        f"re.{name}": partial(patterns.apply, name)
        for name in ("match", "search", "fullmatch", "sub", "findall")
    },
    **dict.fromkeys(("importlib.resources.files", "importlib_resources.files"), _package_folder),
    **dict.fromkeys(
        ("importlib.resources.read_text", "pkgutil.get_data"),
        lambda m, call: paths.read(m, _package_folder(m, call), call.place),
    ),
    **dict.fromkeys(
        (
            "dataclasses.asdict",
            "collections.OrderedDict",
            "types.SimpleNamespace",
        ),
        lambda m, call: mappings.merged(m, [*call.args, call.keywords], call.place),
    ),
    **dict.fromkeys(("dataclasses.replace", "copy.replace"), _replaced),
    "random.shuffle": ordering.shuffle,
    "random.sample": partial(_unordered, Disorder.SHUFFLE),
    "os.path.dirname": _dirname,
    "re.compile": patterns.compiled,
    "copy.copy": lambda m, call: copied(m, call.argument(0) or NONE, 0),
    "copy.deepcopy": lambda m, call: copied(m, call.argument(0) or NONE, _MAX_COPY_DEPTH),
    "typing.cast": lambda m, call: call.argument(1),
    "functools.partial": _partial,
    "string.Template": _string_template,
    "collections.deque": _deque,
    "collections.defaultdict": _defaultdict,
    "builtins.dict.fromkeys": _fromkeys,
    "itertools.chain": lambda m, call: m.new_list(
        [each for arg in call.args for each in lists.members(m, arg, call.place)], call.place
    ),
    "asyncio.gather": lambda m, call: m.new_list(call.args, call.place),
    "jinja2.Template": lambda m, call: templates.jinja_template(
        call.argument(0, "source") or NONE, call, call.keywords
    ),
}
