"""Amazon Bedrock, and Amazon's own models."""

from prefixlint.providers.bedrock.apis import CACHE_POINT, CONVERSE, INVOKE
from prefixlint.providers.bedrock.models import AMAZON
from prefixlint.providers.bedrock.route import BEDROCK

__all__ = ["AMAZON", "BEDROCK", "CACHE_POINT", "CONVERSE", "INVOKE"]
