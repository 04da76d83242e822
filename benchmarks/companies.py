"""The example company, and the same with many times its records. Each is built once a run."""

import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from statistics import median

from benchmarks.timing import command, times
from tests.server import Site
from tests.visitor import Visitor

ROUNDS = 9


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


def medians_in_turn(requests):
    """Milliseconds for each. They take turns, so that a slow spell of the machine falls on all alike."""
    rounds = [[times(lambda r=request: r().raise_for_status(), 1)[0] for request in requests] for _ in range(ROUNDS)]
    return [median(taken) for taken in zip(*rounds, strict=True)]
