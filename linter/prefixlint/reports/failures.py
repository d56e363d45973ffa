"""Words an error that stops a run."""

from prefixlint.project.config import ConfigError


def is_internal(error: Exception) -> bool:
    return not isinstance(error, ConfigError | OSError)


def describe_failure(error: Exception) -> str:
    if not is_internal(error):
        return str(error)
    # The exception's own text is left out, because it may quote a private value.
    return f"internal error ({type(error).__name__}); PREFIXLINT_DEBUG=1 shows where"
