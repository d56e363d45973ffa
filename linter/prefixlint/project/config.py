"""`[tool.prefixlint]` in pyproject.toml, or prefixlint.toml."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.hints import WRAPPER_FIELDS, Hints, Wrapper
from prefixlint.readers.syntax.decoding import decode

CONFIG_FILES = ("prefixlint.toml", "pyproject.toml")
LEVELS = ("error", "warning", "note")
_LIFETIMES = ("constant", "process", "day", "session", "call", "unknown")
_APIS = ("chat", "responses", "anthropic")
_KEYS = (
    *("model", "exclude", "select", "ignore", "fail-on", "baseline"),
    *("calls", "lifetimes", "deployments", "allow"),
)
_TYPE_NAMES = {str: "a string", list: "a list", dict: "a table", bool: "true or false"}


class ConfigError(Exception):
    """Bad configuration or usage, said in one line."""


class Allowance(NamedTuple):
    path: str
    rules: tuple[str, ...]


class Config(NamedTuple):
    folder: Path  # Patterns and paths are relative to it.
    source: Source | None = None
    model: str | None = None
    exclude: tuple[str, ...] = ()
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    fail_on: str = "warning"
    baseline: Path | None = None
    hints: Hints = Hints()
    deployments: Mapping[str, tuple[str, bool]] = {}
    allow: tuple[Allowance, ...] = ()
    migrate_to: str | None = None  # Only the command line sets it.

    def enables(self, rule: str) -> bool:
        return (self.select is None or rule in self.select) and rule not in self.ignore


def load_config(root: Path, rule_names: Collection[str]) -> Config:
    """The nearest configuration at or above `root`, without leaving its repository."""
    for folder in (root, *root.parents):
        for file in (folder / name for name in CONFIG_FILES):
            try:
                if file.is_file() and (found := _read(file)):
                    return _parse(*found, rule_names)
            except ConfigError as error:
                raise ConfigError(f"{file}: {error}") from error
        if (folder / ".git").exists():
            break
    return Config(root)


def one_of(value: str, known: Iterable[str], what: str) -> str:
    if value in known:
        return value
    from difflib import get_close_matches

    nearest = get_close_matches(value.lower(), list(known), 1, 0)
    raise ConfigError(f"unknown {what} `{value}`; did you mean `{nearest[0]}`?")


def known_model(name: str, deployments: Collection[str] = ()) -> str:
    from prefixlint.providers.catalog import profile_of

    if name not in deployments and profile_of(name) is None:
        raise ConfigError(f"`{name}` is no model that is known here; name one like `gpt-6.1-sol`")
    return name


def _read(file: Path) -> tuple[Source, Any] | None:
    try:
        source = decode(file, file.read_bytes())
        shared = file.name == "pyproject.toml"
        if shared and "prefixlint" not in source.text:
            return None
        import tomllib

        table = tomllib.loads(source.text)
    except UnreadableError as error:
        raise ConfigError(f"{error.cause} (at line {error.span.first.line})") from error
    except (OSError, ValueError, RecursionError) as error:
        raise ConfigError(str(error)) from error
    nested = _typed(table.get("tool", {}), dict, "tool").get("prefixlint")
    if nested is None:
        return None if shared else (source, table)
    return source, nested


def _parse(source: Source, table: Any, rule_names: Collection[str]) -> Config:
    _keyed(table, _KEYS, "tool.prefixlint")
    folder = source.path.parent
    deployments = {name: _deployment(name, entry) for name, entry in _entries(table, "deployments")}
    model, baseline = (_optional(table, key) for key in ("model", "baseline"))
    lifetimes = {
        name: one_of(_typed(entry, str, f"lifetimes.{name}"), _LIFETIMES, "lifetime")
        for name, entry in _entries(table, "lifetimes")
    }
    calls = {name: _wrapper(name, entry) for name, entry in _entries(table, "calls")}
    if table.get("select") == []:
        raise ConfigError("`select` is empty, so no rule would run; remove it or name a rule")
    allow = _typed(table.get("allow", []), list, "allow")
    return Config(
        folder=folder,
        source=source,
        model=model and known_model(model, deployments),
        exclude=_strings(table, "exclude"),
        select=_rules(table, "select", rule_names) if "select" in table else None,
        ignore=_rules(table, "ignore", rule_names),
        fail_on=one_of(_optional(table, "fail-on") or "warning", LEVELS, "level"),
        baseline=folder / baseline if baseline else None,
        hints=Hints(calls, lifetimes),
        deployments=deployments,
        allow=tuple(_allowance(entry, rule_names) for entry in allow),
    )


def _deployment(name: str, entry: Any) -> tuple[str, bool]:
    table = {"model": entry} if isinstance(entry, str) else entry
    _keyed(table, ("model", "provisioned"), f"deployments.{name}")
    model = known_model(_typed(table.get("model"), str, f"deployments.{name}.model"))
    return model, _typed(table.get("provisioned", False), bool, f"deployments.{name}.provisioned")


def _wrapper(name: str, entry: Any) -> Wrapper:
    _keyed(entry, ("api", *WRAPPER_FIELDS), f"calls.{name}")
    arguments = {
        key: _argument(value, f"calls.{name}.{key}") for key, value in entry.items() if key != "api"
    }
    return Wrapper(one_of(_optional(entry, "api") or "chat", _APIS, "api"), arguments)


def _argument(value: Any, name: str) -> str | int:
    if isinstance(value, str) or (type(value) is int and value >= 0):
        return value
    raise ConfigError(f"`{name}` must be a name, or a position from 0")


def _allowance(entry: Any, rule_names: Collection[str]) -> Allowance:
    _keyed(entry, ("path", "rules", "reason"), "allow")
    _typed(entry.get("rules"), list, "allow.rules")
    _typed(entry.get("reason", ""), str, "allow.reason")
    return Allowance(
        _typed(entry.get("path"), str, "allow.path"), _rules(entry, "rules", rule_names)
    )


def _typed(value: Any, kind: type, name: str) -> Any:
    if not isinstance(value, kind):
        raise ConfigError(f"`{name}` must be {_TYPE_NAMES[kind]}")
    return value


def _keyed(table: Any, keys: Collection[str], name: str) -> None:
    for key in _typed(table, dict, name):
        one_of(key, keys, "key")


def _entries(table: Any, key: str) -> list[tuple[str, Any]]:
    return list(_typed(table.get(key, {}), dict, key).items())


def _optional(table: Any, key: str) -> str | None:
    return _typed(table[key], str, key) if key in table else None


def _strings(table: Any, key: str) -> tuple[str, ...]:
    return tuple(_typed(item, str, f"{key}[]") for item in _typed(table.get(key, []), list, key))


def _rules(table: Any, key: str, rule_names: Collection[str]) -> tuple[str, ...]:
    return tuple(one_of(name, rule_names, "rule") for name in _strings(table, key))
