"""What is particular to a vendor stays in its folder, and in the adapters of its libraries."""

import ast
import re
from pathlib import Path

import prefixlint
import prefixlint_rules
from prefixlint.providers.vendors import APIS, ROUTES, VENDORS

PACKAGE = Path(prefixlint.__file__).parent
FOLDERS = [init.parent for init in (PACKAGE / "providers").glob("*/__init__.py")]
# Adapters and the readers of log formats each describe one library or one format.
OWN = [
    *FOLDERS,
    PACKAGE / "providers/vendors.py",
    PACKAGE / "readers/python/frameworks",
    PACKAGE / "readers/logs/formats",
]
OTHERS = [
    path
    for package in (PACKAGE, Path(prefixlint_rules.__file__).parent)
    for path in package.rglob("*.py")
    if not any(map(path.is_relative_to, OWN))
]
NAMES = {
    *(folder.name for folder in FOLDERS),
    *(each.name.lower() for each in (*VENDORS, *ROUTES)),
    *("claude", "gpt", "nova"),
}
_NAME = re.compile(rf"(?<![a-z])({'|'.join(map(re.escape, NAMES))})(?![a-z])", re.IGNORECASE)
_SEARCHES = ("startswith", "endswith", "search", "match", "fullmatch")


def breaches(code):
    """Imports from a vendor's folder, and tests against a vendor's name or an API's."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.ImportFrom):
            imported = [f"{node.module}.{alias.name}." for alias in node.names]
            own = tuple(f"prefixlint.providers.{folder.name}." for folder in FOLDERS)
            if any(name.startswith(own) for name in imported):
                yield node.lineno
        searches = isinstance(node, ast.Call) and getattr(node.func, "attr", "") in _SEARCHES
        if searches or isinstance(node, ast.Compare | ast.MatchValue):
            of_api = re.search(r"api\.(name|title|symbol)", ast.unparse(node))
            texts = [n.value for n in ast.walk(node) if isinstance(n, ast.Constant)]
            if any(isinstance(t, str) and (of_api or _NAME.search(t)) for t in texts):
                yield node.lineno


def test_the_rest_names_no_vendor():
    found = [f"{path}:{line}" for path in OTHERS for line in breaches(path.read_text())]
    assert len(OTHERS) > 200
    assert found == []


def test_a_breach_is_seen():
    code = """
from prefixlint.providers.gemini.apis import CACHES
from prefixlint.providers import bedrock
a = "claude" in name
b = request.api.name == "chat"
c = name.startswith(("gpt-", "o3"))
d = request.api.has_items and role == "user"
"""
    assert sorted(breaches(code)) == [2, 3, 4, 5, 6]


def test_each_api_has_a_name_of_its_own():
    assert len({api.name for api in APIS}) == len(APIS)
