"""Gemini's models.

Checked on 2026-12-31 against:
https://ai.google.dev/gemini-api/docs/caching
"""

from prefixlint.model.patterns import regex
from prefixlint.model.profile import Caching, Profile, Vendor
from prefixlint.model.terms import UsageFields
from prefixlint.providers.common_settings import MODEL
from prefixlint.providers.gemini.apis import CACHES, GENERATE_CONTENT, INTERACTIONS

# First version, minimum, read price. A newer model follows the last row.
FAMILIES = (
    ((0, 0), None, 0.25),
    ((2, 5), 2048, 0.1),
    ((3, 0), None, 0.1),
    ((3, 1), 4096, 0.1),
    ((4, 0), 4096, 0.05),
)
_FIRST_IMPLICIT = (2, 5)
_LATEST = (3, 8)  # What the aliases stand for.
_NAME = regex(r"gemini[-_ ](?:(\d{1,2})(?:[-.](\d))?(?!\d)|(?:flash|pro)[a-z-]*-latest)")
_NO_CHAT = regex(r"embed|image|tts|live|audio")


class _Google(Vendor):
    symbol, name = "GOOGLE", "Google"
    apis = (CACHES, GENERATE_CONTENT, INTERACTIONS)
    hosts = ("generativelanguage.googleapis.com",)
    settings = (MODEL,)
    usage = tuple(
        UsageFields(total, ((read,),), omits_zero=True)
        for total, read in (
            ("promptTokenCount", "cachedContentTokenCount"),
            ("prompt_token_count", "cached_content_token_count"),
            ("total_input_tokens", "total_cached_tokens"),
        )
    )

    def profile(self, name: str) -> Profile | None:
        lowered = name.lower()
        found = _NAME.search(lowered)
        if not found or _NO_CHAT.search(lowered):
            return None
        version = (int(found[1]), int(found[2] or 0)) if found[1] else _LATEST
        _, minimum, read_price = next(row for row in reversed(FAMILIES) if row[0] <= version)
        return Profile(
            name=name,
            vendor=self,
            version=version,
            caching=Caching.PREFIX,
            minimum=None if "lite" in lowered else minimum,
            read_price=read_price,
            write_prices={"implicit": 1.0},
            caches=version >= _FIRST_IMPLICIT,
            seller="google",
        )


GOOGLE: Vendor = _Google()
