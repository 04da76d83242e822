import pytest

from audits.campaigns import planning
from tests.campaigns.builders import department_audit


@pytest.fixture
def audit(cast):
    return department_audit(cast)


@pytest.fixture
def empty(cast, iso14001):
    return planning.create_audit(cast.manager, title="自有表", standards=[iso14001], start="empty", team=[cast.auditor])


@pytest.fixture
def auditor(cast, as_user):
    return as_user(cast.auditor)
