"""The entry point. It loads the command line itself, so that an early Ctrl-C is quiet too."""

import sys


def run() -> None:
    try:
        from prefixlint.cli.main import main
    except KeyboardInterrupt:
        sys.exit(130)
    main()


if __name__ == "__main__":
    run()
