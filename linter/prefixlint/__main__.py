"""The entry point. It loads the command line itself, so that an early Ctrl-C is quiet too."""

import gc
import os
import sys
from contextlib import suppress


def run() -> None:
    # A run builds millions of objects, and few of them die on a cycle.
    gc.set_threshold(5_000_000, 1_000, 1_000)
    try:
        from prefixlint.cli.main import main
    except KeyboardInterrupt:
        sys.exit(130)
    try:
        main()
    except SystemExit as ending:
        if not isinstance(ending.code, int):
            raise
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(ending.code)  # Taking the interpreter down only costs time.


if __name__ == "__main__":
    run()
