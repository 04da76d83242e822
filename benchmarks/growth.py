"""Exports and imports at one size and at ten times it: time, and the server's peak memory."""

import re
import threading
import time
from functools import partial
from itertools import count

from audits.common import processes
from benchmarks.audit import half_done_audit
from benchmarks.timing import head, row
from tests.server import Site, wait_for
from tests.visitor import Visitor

SIZES = (123, 1230)
BATCHES = count()


def measured(site, work):
    """Milliseconds for a second run, and the most memory that the site held during it, in megabytes."""
    work()
    sizes, finished = [], threading.Event()

    def watch():
        while not finished.wait(0.05) or not sizes:
            sizes.append(processes.megabytes(site.process))

    watcher = threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    work()
    taken = (time.perf_counter() - start) * 1000
    finished.set()
    watcher.join()
    return taken, max(sizes)


def fetch(visitor, url):
    visitor.get(url).raise_for_status()


def finish(visitor, response):
    """If the answer leads to a job, wait until that has succeeded."""
    assert response.ok, response.text
    if (address := response.headers.get("Location", "")).startswith("/jobs/"):
        wait_for(lambda: visitor.get(address).is_redirect)


def import_lines(visitor, address, lines):
    """Upload, preview, apply."""
    preview = visitor.post(address, files={"file": ("表.csv", "\n".join(lines).encode())}).headers["Location"]
    finish(visitor, visitor.get(preview))
    shown = re.search(r'name="apply" value="([^"]+)"', visitor.get(preview).text)[1]
    finish(visitor, visitor.post(preview, {"apply": shown}))
    assert 'name="apply"' not in visitor.get(preview).text


def import_aspects(visitor, rows):
    batch = next(BATCHES)
    lines = ["部门,活动,环境因素,环境影响", *(f"仓库,装卸 {batch},泄漏 {n},土壤污染" for n in range(rows))]
    import_lines(visitor, "/registers/aspects/import/", lines)


def import_checklist(visitor, form, rows):
    """A firm's own, into an empty audit."""
    audit = visitor.post("/audits/new/", form | {"start": "empty"}).headers["Location"]
    lines = ["部门,条款号,审核要点,审核记录,结论", *(f"仓库,4.{n % 8 + 2},问题 {n},已查,符合" for n in range(rows))]
    import_lines(visitor, f"{audit}checklist/import/", lines)


def run(folder, options):
    figures = {}
    with Site(folder) as site:
        site.add_cast()
        visitor = Visitor(site, "manager")
        for rows in SIZES:
            form, audit, _item = half_done_audit(site, visitor, rows)
            jobs = {
                "xlsx": partial(fetch, visitor, f"/audits/{audit}/checklist/export/?format=xlsx"),
                "CSV": partial(fetch, visitor, f"/audits/{audit}/checklist/export/?format=csv"),
                "Word report": partial(fetch, visitor, f"/forms/audit-report/{audit}/word/"),
                "binder ZIP": partial(fetch, visitor, f"/audits/{audit}/paperwork/all/"),
                "import a checklist": partial(import_checklist, visitor, form, rows),
                "import aspects": partial(import_aspects, visitor, rows),
            }
            for name, work in jobs.items():
                figures.setdefault(name, []).append(measured(site, work))
    head("Job", *(f"{rows} rows, ms" for rows in SIZES), "Growth", *(f"{rows} rows, MB" for rows in SIZES))
    for name, ((small, small_size), (large, large_size)) in figures.items():
        row(name, small, large, large / small, round(small_size), round(large_size))
