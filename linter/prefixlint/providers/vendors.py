"""The list of vendors. Nothing else outside their folders names one."""

from prefixlint.model.profile import Vendor
from prefixlint.model.request import Api, Route
from prefixlint.providers import anthropic, bedrock, compatible, gemini, openai

# Where several recognise a body, a name or an address, the first one has it.
VENDORS: tuple[Vendor, ...] = (
    compatible.COMPATIBLE,
    gemini.GOOGLE,
    bedrock.AMAZON,
    anthropic.ANTHROPIC,
    openai.OPENAI,
)
ROUTES: tuple[Route, ...] = (bedrock.BEDROCK, gemini.VERTEX, *compatible.HOSTS, openai.AZURE)

APIS = tuple(api for vendor in VENDORS for api in vendor.apis)
MARKINGS = tuple(dict.fromkeys(api.marking for api in reversed(APIS) if api.marking))
PLAIN_API = openai.CHAT  # The shape of messages that are not seen to be sent.
DEPLOYMENT_ROUTE = openai.AZURE  # Where a configured deployment is, unless its model says so.
OTHER_MODELS = compatible.OTHER_MODELS  # Names of models whose caching is not known.


def api_named(name: str) -> Api:
    return next(api for api in APIS if api.name == name)
