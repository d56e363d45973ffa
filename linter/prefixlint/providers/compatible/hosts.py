"""One row a host. Checked on 2026-12-31, in each host's guide and in LiteLLM's table of prices."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from prefixlint.model.profile import Profile
from prefixlint.model.request import Route
from prefixlint.providers.compatible.models import BY_PREFIX, OLLAMA_PORT

_THIS_MACHINE = ("localhost", "127.0.0.1", "0.0.0.0", "[::1]", "host.docker.internal")
_OLLAMA_CLOUD = ("-cloud", ":cloud")
_LOCAL = replace(BY_PREFIX, minimum=1, read_price=0, free=True)


@dataclass(eq=False, repr=False)
class Host(Route):
    symbol: str
    model: Profile | None  # None where a model caches as it does at its own vendor.
    domains: tuple[str, ...] = ()
    machines: tuple[str, ...] = ()  # What people call one that runs it, and its default address.
    prefixes: tuple[str, ...] = ()
    clients: tuple[str, ...] = ()
    read_prices: Mapping[str, float] = field(default_factory=dict)  # By a part of the name.
    only: str = ""  # A part of the names of the models that have a cache.
    translates = True

    def __post_init__(self) -> None:
        self.caches_all = not self.only

    def serves(self, host: str, url: str) -> bool:
        is_own = f".{host}".endswith(tuple(f".{domain}" for domain in self.domains))
        return is_own or any(machine in f"{url}/" for machine in self.machines)

    def profile(self, name: str, usual: Profile | None) -> Profile | None:
        if self.model is None or usual or name.endswith(_OLLAMA_CLOUD):
            return usual  # A local port may as well be a proxy's.
        lowered = name.lower()
        prices = (price for part, price in self.read_prices.items() if part in lowered)
        read_price = next(prices, self.model.read_price)
        return replace(self.model, name=name, read_price=read_price, caches=self.only in lowered)

    def unnamed_model(self) -> Profile | None:
        return replace(self.model, name="a local model") if self.model and self.model.free else None

    def scope(self, host: str, url: str) -> str:
        return "" if self.domains else host


class _Reseller(Host):
    passes_markers = True
    marked_models = "anthropic/claude-"

    def profile(self, name: str, usual: Profile | None) -> Profile | None:
        """An open model is served by any of several hosts, so how it caches is not known."""
        model = XAI.profile(name, None) if "x-ai/" in name else usual
        return model and replace(model, seller="openrouter")


def _on_this_machine(port: int) -> tuple[str, ...]:
    return tuple(f"//{host}:{port}/" for host in _THIS_MACHINE)


def _routed(*names: str) -> tuple[str, ...]:
    """As LiteLLM spells a provider, and as LangChain and Pydantic AI do."""
    return tuple(f"{name}{mark}" for name in names for mark in "/:")


OPENROUTER = _Reseller(
    "OPENROUTER",
    None,
    domains=("openrouter.ai",),
    prefixes=_routed("openrouter"),
    clients=("openrouter",),
)
DEEPSEEK = Host(
    "DEEPSEEK",
    replace(BY_PREFIX, minimum=128, step=128, write_prices={"disk": 1.0}, seller="deepseek"),
    domains=("api.deepseek.com",),
    prefixes=(
        *_routed("deepseek"),
        *("deepseek-chat", "deepseek-reasoner", "deepseek-flash", "deepseek-v4"),
    ),
    clients=("deepseek",),
    read_prices={"flash": 0.02, "v4-pro": 0.033, "v3.": 0.1, "v3": 0.25, "r1": 0.25},
)
XAI = Host(
    "XAI",
    replace(BY_PREFIX, step=128, read_price=0.25, seller="x-ai"),
    domains=("api.x.ai",),
    prefixes=(*_routed("xai", "grok"), "grok-"),
    clients=("xai",),
    read_prices={
        "4.20": 0.16,
        "4.3": 0.16,
        "4.5": 0.15,
        "build-latest": 0.15,
        "code": 0.2,
        "build": 0.2,
    },
)
GROQ = Host(
    "GROQ",
    replace(BY_PREFIX, read_price=0.5, write_prices={"2h": 1.0}, seller="groq"),
    domains=("api.groq.com",),
    prefixes=_routed("groq"),
    clients=("groq",),
    only="gpt-oss",
)
MISTRAL = Host(
    "MISTRAL",
    replace(BY_PREFIX, minimum=64, seller="mistral"),
    domains=("mistral.ai",),
    prefixes=(
        *("mistral/", "mistralai:mi", "mistral:mi", "codestral-", "devstral-medium"),
        *("mistral-large-", "mistral-medium-", "mistral-small-latest", "magistral-"),
    ),
    clients=("mistral",),
    read_prices={"deepseek": 0.02, "flash": 0.2},
)
OLLAMA = Host(
    "OLLAMA",
    _LOCAL,
    machines=(f":{OLLAMA_PORT}/",),
    prefixes=_routed("ollama", "ollama_chat"),
    clients=("ollama",),
)
VLLM = Host(
    "VLLM",
    replace(_LOCAL, minimum=16, step=16),
    machines=("//vllm", *_on_this_machine(8000)),
    prefixes=_routed("vllm", "hosted_vllm"),
    clients=("vllm",),
)
LLAMA_CPP = Host(
    "LLAMA_CPP",
    _LOCAL,
    machines=_on_this_machine(8080),
    prefixes=_routed("llamafile"),
    clients=("llamacpp", "llama_cpp"),
)
HOSTS = (OPENROUTER, DEEPSEEK, XAI, GROQ, MISTRAL, OLLAMA, VLLM, LLAMA_CPP)
