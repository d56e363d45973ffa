"""Files that are kept gzipped, as logs often are."""

import gzip
import io
import zlib
from pathlib import Path

GZIP_MAGIC = b"\x1f\x8b"
GZIP_ERRORS = (gzip.BadGzipFile, EOFError, zlib.error)
DAMAGED = "its gzip data is damaged or cut short"


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def suffix_of(path: Path) -> str:
    """In lower case, and that of the file inside if it is gzipped."""
    return (Path(path.stem) if is_gzipped(path) else path).suffix.lower()


def unzipped(data: bytes, limit: int) -> bytes:
    """At most `limit` bytes. It raises one of `GZIP_ERRORS`."""
    if not data.startswith(GZIP_MAGIC):
        return data
    with gzip.open(io.BytesIO(data)) as file:
        return file.read(limit)
