from tests.campaigns.builders import department_audit
from tests.routes import CONCERNED, READERS, Route


def routes(cast):
    audit = department_audit(cast)
    audit.items.filter(department=cast.store).delete()
    return [
        Route("paperwork:index", [audit.pk], get=CONCERNED),
        Route("paperwork:archive", [audit.pk], get=CONCERNED),
        Route("paperwork:distribution", [audit.pk], get=READERS),
    ]
