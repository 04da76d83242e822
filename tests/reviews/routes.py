from audits.reviews import workflow
from tests.reviews.builders import answered, planned
from tests.routes import CONCERNED, MANAGERS, OUTSIDER, READERS, SIGNED_IN, Route, form


def routes(cast):
    review = workflow.assign_inputs(planned(cast), cast.manager, owners={"nonconformities": cast.member})
    complete = answered(planned(cast, attendees=[cast.member]), cast)
    one, part = [review.pk], [review.inputs.get(topic="nonconformities").pk]
    steps = ("edit", "assign", "meeting", "decide", "reopen")
    return [
        Route("reviews:index", get=SIGNED_IN),
        form("reviews:new", [], MANAGERS),
        Route("reviews:detail", one, get=CONCERNED, hidden=OUTSIDER),
        *(form(f"reviews:{step}", one, MANAGERS, hidden=OUTSIDER) for step in steps),
        Route("reviews:approve", [complete.pk], post=MANAGERS, hidden=OUTSIDER),
        Route("reviews:delete", one, post=MANAGERS, hidden=OUTSIDER),
        Route("reviews:archive", one, get=READERS, hidden=OUTSIDER),
        Route("reviews:input", part, get=CONCERNED, post=MANAGERS | {"member"}, hidden=OUTSIDER, posted=200),
        Route("reviews:records", [*part, "raised"], get=READERS, hidden=OUTSIDER),
    ]
