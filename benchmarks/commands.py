"""Each command as a whole, from a cold start."""

import time

from benchmarks.timing import command, documents, head, row


def run(folder, options):
    def timed(label, *arguments):
        start = time.perf_counter()
        command(folder / "data", *arguments)
        row(label, f"{time.perf_counter() - start:.2f}")

    pdf = max(documents(folder, options), key=lambda path: path.stat().st_size)
    head("Command", "Seconds")
    timed("search, on an empty data folder", "search", "环境")
    timed("demo", "demo")
    timed(f"extract {pdf.name}", "extract", pdf, "--json")
    timed("import_standard, the same", "import_standard", pdf, "--code", "A")
    command(folder / "data", "import_standard", pdf, "--code", "B", "--again")
    timed("search", "search", "危险废物", "--json")
    timed("checklist", "checklist", "A", "-o", folder / "checklist.xlsx")
    timed("read_checklist", "read_checklist", folder / "checklist.xlsx", "--json")
    timed("compare, the document with itself", "compare", "A", "B", "--json")
    timed("compare, 2015 with 2026", "compare", "ISO 14001:2015", "ISO 14001:2026")
    if options.documents:
        own = sorted(options.documents.glob("*.docx"))
        timed(f"match, {len(own)} documents", "match", "ISO 45001:2018", *own, "--json")
    timed("backup", "backup", folder / "site.zip")
    timed("verify", "verify")
    timed("restore", "restore", folder / "site.zip")
