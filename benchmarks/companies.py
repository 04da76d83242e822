"""The example company, and the same with many times its records. Each is built once a run."""

import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from benchmarks.timing import command
from tests.server import Site
from tests.visitor import Visitor


@cache
def _built(scale):
    folder = tempfile.TemporaryDirectory()
    command(Path(folder.name), "demo", "--scale", scale)
    return folder


def data_folders(folder, options):
    """Copies to work on, the smaller first."""
    return [shutil.copytree(_built(scale).name, folder / str(scale) / "data") for scale in (1, options.scale)]


@contextmanager
def administrators(folder, options):
    """One on each company's running site."""
    with ExitStack() as running:
        sites = [running.enter_context(Site(data.parent)) for data in data_folders(folder, options)]
        for site in sites:
            site.add_cast()
        yield [Visitor(site, "admin") for site in sites]
