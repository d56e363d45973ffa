"""Guards prompt caching in a test suite. pytest loads this in every run, so it imports nothing."""


def assert_reused(*bodies: object, excerpts: bool = False) -> None:
    """Fails unless each request would read from the cache what the one before it wrote.

    A body is the keyword arguments of an SDK's call, a mock's record of that call, or JSON text.
    With `excerpts`, the failure quotes the requests where they part, masked.
    """
    __tracebackhide__ = True
    from prefixlint.testing.reuse import complaint_about

    if complaint := complaint_about(bodies, excerpts):
        raise AssertionError(complaint)
