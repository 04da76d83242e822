import pytest

from audits.extraction import extract

from .pdfs import saved


@pytest.fixture
def read(tmp_path):
    return lambda document, **options: extract(saved(document, tmp_path), **options)
