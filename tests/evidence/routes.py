from tests.campaigns.builders import raised_finding
from tests.routes import AUDITORS, CONCERNED, Route


def routes(cast):
    item = raised_finding(cast).item
    photo, other = [item.evidence.get().pk], ["campaigns.item", item.pk + 1]
    return [
        Route("evidence:detail", photo, get=CONCERNED, post=AUDITORS),
        *(Route(f"evidence:{name}", photo, get=CONCERNED) for name in ("download", "thumbnail", "preview")),
        Route("evidence:remove", photo, post=AUDITORS),
        Route("evidence:upload", other, post=AUDITORS),
        Route("evidence:reuse", [*other, *photo], post=AUDITORS),
    ]
