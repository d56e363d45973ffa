"""The standard library, and the few packages that stand in for parts of it."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.source import Source, UnreadableError, Verbatim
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
    with_traits,
)
from prefixlint.readers.python.library import (
    clocks,
    filling,
    lists,
    mappings,
    ordering,
    paths,
    patterns,
    string_methods,
    templates,
    texts,
)
from prefixlint.readers.python.library.builtins import Function
from prefixlint.readers.python.library.constants import UNKNOWN, as_data

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_CLOCKS = (
    *("datetime.datetime.now", "datetime.datetime.utcnow", "datetime.datetime.today", "time.time"),
    *("time.time_ns", "time.monotonic", "time.perf_counter", "time.ctime", "time.asctime"),
    *("time.localtime", "time.gmtime", "django.utils.timezone.now", "arrow.now", "arrow.utcnow"),
    *("pendulum.now", "pandas.Timestamp.now"),
)
_DATES = ("datetime.date.today", "pendulum.today", "django.utils.timezone.localdate")
_UUIDS = (
    "uuid.uuid1",
    "uuid.uuid4",
    "uuid.uuid6",
    "uuid.uuid7",
    "shortuuid.uuid",
    "ulid.ULID",
    "ulid.new",
    "nanoid.generate",
)
_RANDOM = (
    *(
        "random.random",
        "random.randint",
        "random.randrange",
        "random.uniform",
        "random.getrandbits",
    ),
    *("random.choices", "secrets.token_hex", "secrets.token_urlsafe", "secrets.token_bytes"),
    *("secrets.randbelow", "secrets.choice", "os.urandom"),
)
_REVERSIBLE = (
    *("base64.b64encode", "base64.urlsafe_b64encode", "base64.b32encode", "base64.b16encode"),
    *("urllib.parse.quote", "urllib.parse.quote_plus", "urllib.parse.urlencode", "html.escape"),
    *("pprint.pformat", "yaml.dump", "yaml.safe_dump"),
)
_LISTINGS = ("os.listdir", "os.scandir", "os.walk", "glob.glob", "glob.iglob")
_MAX_COPY_DEPTH = 12


def _clock(m: Machine, call: Call) -> Value:
    given = call.name in ("ctime", "asctime", "localtime", "gmtime") and call.args
    return derived(m, call.args, call.place) if given else born(m, call.place, Cause.CLOCK)


def _strftime(m: Machine, call: Call) -> Value:
    moment = call.argument(1) or born(m, call.place, Cause.CLOCK)
    return (
        clocks.formatted(moment, string(call.argument(0)))
        if isinstance(moment, Unknown)
        else opaque(m, call.place)
    )


def _generated(cause: Cause, m: Machine, call: Call) -> Value:
    """One that only stands in for a missing id starts a session."""
    tests = m.assumptions[m.frame.first_assumption :][-1:]
    missing = any(
        not holds and test.subject.name.lower().endswith(("id", "key")) for test, holds in tests
    )
    return born(m, call.place, cause, Lifetime.SESSION if missing else Lifetime.CALL)


def _random_choice(m: Machine, call: Call) -> Value:
    options = m.view(call.args[0]) if call.args else NONE
    few = isinstance(options, Items) and not any(isinstance(item, Run) for item in options.items)
    picked = (
        lists.any_member(m, options, opaque(m, call.place), call.place)
        if few and isinstance(options, Items)
        else None
    )
    return (
        picked if picked and not isinstance(picked, Unknown) else born(m, call.place, Cause.RANDOM)
    )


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
        return replace(
            contents,
            then=copied(m, contents.then, depth),
            otherwise=copied(m, contents.otherwise, depth),
        )
    if isinstance(contents, Run):
        return replace(contents, items=tuple(copied(m, item, depth) for item in contents.items))
    if isinstance(contents, Items):
        return m.own(
            replace(contents, items=tuple(copied(m, item, depth - 1) for item in contents.items))
        )
    if isinstance(contents, Fields):
        return m.own(
            replace(
                contents,
                entries={
                    key: copied(m, entry, depth - 1) for key, entry in contents.entries.items()
                },
            )
        )
    return (
        altered(contents, key=hash((contents.key, "copy")))
        if isinstance(contents, Unknown)
        else value
    )


def _dumps(m: Machine, call: Call) -> Value:
    value, place = call.argument(0, "obj") or NONE, call.place
    options = {
        key: as_data(m, entry)
        for key, entry in call.keywords.entries.items()
        if key in ("indent", "sort_keys", "ensure_ascii", "separators")
    }
    data = as_data(m, value)
    if (
        data is not UNKNOWN
        and UNKNOWN not in options.values()
        and options.get("indent") in (None, 0, 1, 2, 3, 4)
    ):
        try:
            return texts.literal(json.dumps(data, **options), place)
        except (TypeError, ValueError):
            pass
    summary = texts.summary_of(m, value, call.first_place or place)
    sorts = options.get("sort_keys") and isinstance(m.view(value), Fields)
    return with_traits(summary, unordered=None) if sorts else summary


def _loader(format_name: str, m: Machine, call: Call) -> Value:
    def load(given: Value) -> Value:
        text = (
            paths.read(m, given.data["path"], call.place)
            if isinstance(given, Handle) and given.kind == "file"
            else given
        )
        return m.each(
            text,
            lambda each: (
                _data_file(m, format_name, each.place.source)
                if isinstance(each, Text) and isinstance(each.place, Verbatim)
                else derived(m, [each], call.place)
            ),
        )

    return m.each(call.argument(0) or NONE, load)


def _data_file(m: Machine, format_name: str, source: Source) -> Value:
    def parse() -> Value:
        from prefixlint.readers.syntax import data_files, json_values

        readers: dict[str, Callable[[Source], Value]] = {
            "json": json_values.read_json,
            "yaml": data_files.read_yaml,
            "toml": data_files.read_toml,
        }
        m.world.depend(source.path)
        try:
            return readers[format_name](source)
        except UnreadableError as error:
            m.world.errors[source.path] = error
            return Unknown(error.span, Lifetime.PROCESS, Cause.SETTING)

    return m.world.remember((format_name, source.path), parse, None) or NONE


def _package_folder(m: Machine, call: Call) -> Value:
    package = call.argument(0) or NONE
    name = string(package)
    path = (
        package.path
        if isinstance(package, Imported)
        else m.world.index.resolve(name, 0, m.frame.module.path)
        if name
        else None
    )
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


FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(_CLOCKS, _clock),
    **dict.fromkeys(_DATES, lambda m, call: born(m, call.place, Cause.DATE, Lifetime.DAY)),
    **dict.fromkeys(_UUIDS, partial(_generated, Cause.UUID)),
    **dict.fromkeys(_RANDOM, partial(_generated, Cause.RANDOM)),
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
    **dict.fromkeys(("json.load", "json.loads"), partial(_loader, "json")),
    **dict.fromkeys(("yaml.safe_load", "yaml.load", "yaml.full_load"), partial(_loader, "yaml")),
    **{
        f"{package}.{name}": partial(_loader, "toml")
        for package in ("tomllib", "tomli", "toml")
        for name in ("load", "loads")
    },
    **{
        name: partial(
            lambda change, m, call: m.each(
                call.argument(0) or NONE,
                lambda text: string_methods.dedented(text, change, call.place),
            ),
            change,
        )
        for name, change in string_methods.DEDENTS.items()
    },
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
            "dataclasses.replace",
            "collections.OrderedDict",
            "types.SimpleNamespace",
        ),
        lambda m, call: mappings.merged(m, [*call.args, call.keywords], call.place),
    ),
    "time.strftime": _strftime,
    "random.choice": _random_choice,
    "random.shuffle": ordering.shuffle,
    "random.sample": partial(_unordered, Disorder.SHUFFLE),
    "os.path.dirname": _dirname,
    "re.compile": patterns.compiled,
    "json.dumps": _dumps,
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
