from tests.campaigns.builders import answer, raised_finding
from tests.routes import CONCERNED, MANAGERS, OUTSIDER, SIGNED_IN, Route, form


def routes(cast):
    action, doers = [answer(raised_finding(cast), cast).actions.get().pk], MANAGERS | {"member"}
    return [
        Route("actions:index", get=SIGNED_IN),
        Route("actions:detail", action, get=CONCERNED, post=doers, posted=200, hidden=OUTSIDER),
        form("actions:edit", action, doers, hidden=OUTSIDER),
        Route("actions:delete", action, post=doers, hidden=OUTSIDER),
    ]
