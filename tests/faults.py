"""The smallest files with one finding each, for tests that are about something else."""

# A warning at line 1, column 42.
RETENTION_JSON = '{"model": "gpt-5.6-sol", "input": "Hey", "prompt_cache_retention": "24h"}\n'
# A warning at line 2.
RETENTION_CODE = """\
def ask(q):
    return client.responses.create(model="gpt-5.6-sol", input=q, prompt_cache_retention="24h")
"""
RETENTION = "warning[deprecated-retention]"
