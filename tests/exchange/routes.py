from tests.campaigns.builders import department_audit
from tests.routes import AUDITORS, SIGNED_IN, Route, form


def routes(cast):
    audit = [department_audit(cast).pk]
    return [Route("exchange:export", audit, get=SIGNED_IN), form("exchange:import", audit, AUDITORS)]
