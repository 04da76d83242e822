"""Every kind of page, download and API answer, on the example company and on many times its records."""

from collections import defaultdict
from functools import partial

from benchmarks.companies import administrators
from benchmarks.timing import floor_ms, head, medians, row
from tests.visitor import is_page

SAMPLES = 2  # records of each kind; the slower counts
ROUNDS, BUDGET = 11, 50


def addresses(visitor):
    """For each kind of address, a few that answer, with their answers."""
    kinds = visitor.explore(SAMPLES)
    for path, operations in visitor.get("/api/openapi.json").json()["paths"].items():
        if "get" in operations:
            address = path.replace("{pk}", "1") + "?q=废" * path.endswith("search")
            kinds[path] = [(address, visitor.get(address))]
    return {kind: found for kind, found in kinds.items() if all(response.status_code == 200 for _, response in found)}


def run(folder, options):
    with administrators(folder, options) as visitors:
        companies = [addresses(visitor) for visitor in visitors]
        kinds = companies[0].keys() & companies[1].keys()
        requests = {
            (kind, size, url): partial(visitor.get, url)
            for kind in kinds
            for size, visitor in enumerate(visitors)
            for url, _ in companies[size][kind]
        }
        pages, others = defaultdict(lambda: [0, 0]), defaultdict(lambda: [0, 0])
        for (kind, size, _), taken in medians(requests, ROUNDS).items():
            slowest = (pages if is_page(companies[0][kind][0][1]) else others)[kind]
            slowest[size] = max(slowest[size], taken)
    print(f"An empty Django view: {floor_ms():.1f} ms")
    for title, figures in [("Page", pages), ("Download or API", others)]:
        print()
        head(title, "Median ms", f"At {options.scale}×", "Growth")
        for kind, (small, large) in sorted(figures.items(), key=lambda entry: -entry[1][1]):
            row(kind, small, large, large / small)
    slow = [kind for kind, both in pages.items() if max(both) > BUDGET]
    growing = [kind for kind, (small, large) in pages.items() if large > 2 * small]
    print(f"\n{len(pages)} pages; over {BUDGET} ms: {slow or 'none'}; more than doubled: {growing or 'none'}")
