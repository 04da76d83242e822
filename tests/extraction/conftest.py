import pytest

from audits.extraction import extract


@pytest.fixture
def extracted(tmp_path):
    """Extract a sheet, or a PyMuPDF document."""

    def run(source, **options):
        document = source.pdf() if hasattr(source, "pdf") else source
        document.save(tmp_path / "standard.pdf")
        return extract(tmp_path / "standard.pdf", **options)

    return run


@pytest.fixture
def clauses(extracted):
    """The numbered clauses as {number: (title, body)}, in order."""
    return lambda source: {c.number: (c.title, c.body) for c in extracted(source).clauses if c.number}
