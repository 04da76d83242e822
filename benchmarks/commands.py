"""Each command as a whole, from a cold start, on both companies."""

import time

from audits.extraction import validate
from benchmarks.companies import data_folders
from benchmarks.timing import command, documents, head, row


def run(folder, options):
    companies = data_folders(folder, options)

    def timed(label, *arguments):
        taken = []
        for data in companies:
            start = time.perf_counter()
            command(data, *(each(data) if callable(each) else each for each in arguments))
            taken.append(f"{time.perf_counter() - start:.2f}")
        row(label, *taken)

    def archive(data):
        return data.parent / "site.zip"

    pdf = max(documents(folder, options), key=validate)  # the one with most pages
    head("Command", "Seconds", f"At {options.scale}×")
    timed(f"extract {pdf.name}", "extract", pdf, "--json")
    timed("import_standard, the same", "import_standard", pdf, "--code", "A")
    for data in companies:
        command(data, "import_standard", pdf, "--code", "B", "--again")
    timed("search", "search", "危险废物", "--json")
    timed("checklist", "checklist", "A", "-o", folder / "checklist.xlsx")
    timed("read_checklist", "read_checklist", folder / "checklist.xlsx", "--json")
    timed("compare, the document with itself", "compare", "A", "B", "--json")
    timed("compare, 2015 with 2026", "compare", "ISO 14001:2015", "ISO 14001:2026")
    if options.documents:
        own = sorted(options.documents.glob("*.docx"))
        timed(f"match, {len(own)} documents", "match", "ISO 45001:2018", *own, "--json")
    timed("backup", "backup", archive)
    timed("verify", "verify")
    timed("restore", "restore", archive)
