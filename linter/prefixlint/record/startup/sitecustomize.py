"""Starts the recorder in every Python process that has this folder on its `PYTHONPATH`."""

import os
import sys

# Importing `pathlib` would slow down the start of every process.
# ruff: noqa: PTH100, PTH120
_FOLDER = os.path.dirname(os.path.abspath(__file__))
_PACKAGE = "_prefixlint_record"  # The application may have its own `prefixlint`, or none.


def _start() -> None:
    from importlib import import_module
    from importlib.machinery import ModuleSpec

    package = sys.modules[_PACKAGE] = type(sys)(_PACKAGE)
    package.__spec__ = ModuleSpec(_PACKAGE, None, is_package=True)
    package.__path__ = [os.path.dirname(_FOLDER)]
    import_module(_PACKAGE + ".recorder").record_to_file()


def _run_the_hidden_one() -> None:
    """The environment's own `sitecustomize` takes this module's place."""
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _FOLDER]
    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if error.name != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)


if __name__ == "sitecustomize":
    try:
        _start()
    except Exception as error:
        sys.stderr.write("prefixlint: this process is not recorded: " + repr(error) + "\n")
    _run_the_hidden_one()
