"""Every kind of page, download and API list, on the example company and on many times its records."""

from benchmarks.timing import command, floor_ms, head, median_ms, row
from tests.server import Site
from tests.visitor import Visitor, is_page

SAMPLES = 2  # records of each kind; the slower counts


def measure(folder, scale):
    command(folder / "data", "demo", "--scale", scale)
    with Site(folder) as site:
        site.add_cast()
        visitor = Visitor(site, "admin")
        kinds = visitor.explore(SAMPLES)
        for address, operations in visitor.get("/api/openapi.json").json()["paths"].items():
            if "get" in operations and "{" not in address:
                kinds[address] = [(asked := address + "?q=废" * address.endswith("search"), visitor.get(asked))]
        return {
            kind: (max(median_ms(lambda url=url: visitor.get(url), 7) for url, _ in found), is_page(found[0][1]))
            for kind, found in kinds.items()
            if all(response.ok for _, response in found)
        }


def run(folder, options):
    small, large = measure(folder / "small", 1), measure(folder / "large", options.scale)
    head("Address", "Median ms", f"At {options.scale}×", "Growth")
    row("an empty Django view", floor_ms(), "", "")
    both = sorted(small.keys() & large.keys(), key=lambda kind: (not small[kind][1], -large[kind][0]))
    for kind in both:
        row(
            kind if small[kind][1] else f"{kind} (not a page)",
            small[kind][0],
            large[kind][0],
            large[kind][0] / small[kind][0],
        )
    pages = [kind for kind in both if small[kind][1]]
    slow = [kind for kind in pages if max(small[kind][0], large[kind][0]) > 50]
    growing = [kind for kind in pages if large[kind][0] > 2 * small[kind][0]]
    print(f"\n{len(pages)} pages; over 50 ms: {slow or 'none'}; more than doubled: {growing or 'none'}")
