import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

_in_use = threading.RLock()


@contextmanager
def mupdf() -> Iterator[ModuleType]:
    """PyMuPDF, loaded on first use and held by one thread at a time: it is not thread-safe."""
    with _in_use:
        import pymupdf

        pymupdf.TOOLS.mupdf_display_errors(False)
        yield pymupdf
