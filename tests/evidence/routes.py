from tests.campaigns.builders import raised_finding
from tests.routes import AUDITORS, CONCERNED, OUTSIDER, Route
from tests.support import picture


def routes(cast):
    item = raised_finding(cast).item
    photo, other = [item.evidence.get().pk], ["campaigns.item", item.pk + 1]
    return [
        Route("evidence:detail", photo, get=CONCERNED, post=AUDITORS, posted=200, hidden=OUTSIDER),
        *(
            Route(f"evidence:{name}", photo, get=CONCERNED, hidden=OUTSIDER)
            for name in ("download", "thumbnail", "on_paper", "preview")
        ),
        Route("evidence:remove", photo, post=AUDITORS, hidden=OUTSIDER),
        Route("evidence:upload", other, post=AUDITORS, hidden=OUTSIDER, data={"file": picture}, posted=200),
        Route("evidence:reuse", [*other, *photo], post=AUDITORS, hidden=OUTSIDER),
    ]
