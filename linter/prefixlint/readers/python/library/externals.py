"""Calls of things from outside the project."""

from __future__ import annotations

from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import Cause, Fields, Lifetime, Unknown, Value
from prefixlint.readers.python.evaluation import foreign
from prefixlint.readers.python.evaluation.merging import is_notable
from prefixlint.readers.python.evaluation.objects import Call, External, next_key
from prefixlint.readers.python.evaluation.unknowns import (
    altered,
    born,
    derived,
    unknowns_in,
    with_traits,
)
from prefixlint.readers.python.frameworks import adapters, http
from prefixlint.readers.python.frameworks.sdks import TYPED_DICTS, is_client
from prefixlint.readers.python.library import builtins, mappings, standard, templates

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_PER_PROCESS = (
    *("platform.", "socket.gethostname", "os.getcwd", "os.getpid", "os.getlogin", "getpass."),
    *("sys.", "pathlib.Path."),
)
_PURE = ("datetime.", "math.", "zoneinfo.", "pytz.")
_HTTP = ("requests.", "httpx.get", "httpx.post", "urllib.request.urlopen")
_PROGRAMS = ("subprocess.", "asyncio.create_subprocess")
_HEX_LENGTHS = {"md5": 32, "sha1": 40, "sha256": 64, "sha384": 96, "sha512": 128}
_DIGESTS = ("hashlib.", "hmac.", "uuid.uuid3", "uuid.uuid5", "zlib.", "builtins.hash")


def call(m: Machine, callee: External, call: Call) -> Value | None:
    path, place = callee.path, call.place
    owner, _, name = path.rpartition(".")
    call = call.of(name, call.receiver)
    builtin = builtins.FUNCTIONS.get(name) if owner == "builtins" else None
    if known := builtin or standard.FUNCTIONS.get(path) or adapters.for_path(path):
        return known(m, call) or derived(m, call.values, place)
    if path.startswith("jinja2.") and name.endswith("Environment"):
        options = mappings.merged(m, [call.keywords], place)
        options.entries["globals"] = m.own(Fields({}, {}, place))
        return _client(f"{path}()", options, place)
    if made := http.client(path, call):
        return made
    if is_client(path):
        return _client(f"{path}()", call.keywords, place)
    if callee.options and name in ("with_options", "copy"):
        return _client(owner, callee.options, place)
    if callee.options and name in ("get_template", "from_string") and call.args:
        return templates.of_environment(m, callee, name, call)
    if path == "jinja2.FileSystemLoader" and (folder := call.argument(0, "searchpath")):
        return External(place, path=f"{path}()", options=Fields({"folder": folder}, {}, place))
    if name == "__getitem__" and call.args:
        return mappings.get(m, altered(callee, name=path.split(".")[-2]), call.args[0], None, place)
    if path.startswith(TYPED_DICTS):
        return m.recorder.saw_mapping(mappings.from_arguments(m, call))
    if path.startswith(_DIGESTS):
        hashed = derived(m, call.values, place, modelled=True)
        length = _HEX_LENGTHS.get(name, 0)
        return with_traits(hashed, digest=True, personal=None, secret=None, length=length)
    if path.startswith(_PER_PROCESS):
        return Unknown(place, Lifetime.PROCESS, Cause.SETTING, key=hash(path))
    if path.startswith(_PURE):
        return derived(m, call.values, place, modelled=True)
    if path.startswith(_PROGRAMS):
        m.recorder.given_to_program(call)
        is_asked = any(map(is_notable, unknowns_in(m, call.values)))
        return with_traits(foreign.looked_up(m, call), polled=not is_asked)
    if path.startswith(_HTTP):
        if reply := foreign.modelled(m, call):
            return reply
        address = call.argument(0, "url")
        # An image that a turn refers to goes with that turn, and a prepared request is sent here.
        if isinstance(address, Unknown) and address.cause in (Cause.HISTORY, Cause.REPLY):
            return address
        sent = m.recorder.handed(call, foreign=True)
        return born(m, place, Cause.REPLY) if sent else foreign.looked_up(m, call)
    return foreign.call(m, call.of(name, callee if callee.options else None))


def _client(path: str, options: Fields, place: Place) -> External:
    return External(place, name="client", key=next_key(), path=path, options=options)
