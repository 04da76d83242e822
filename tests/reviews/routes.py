from audits.reviews import workflow
from tests.reviews.builders import planned
from tests.routes import CONCERNED, MANAGERS, READERS, SIGNED_IN, Route, form


def routes(cast):
    review = workflow.assign_inputs(planned(cast), cast.manager, owners={"nonconformities": cast.member})
    one, part = [review.pk], [review.inputs.get(topic="nonconformities").pk]
    return [
        Route("reviews:index", get=SIGNED_IN),
        form("reviews:new", [], MANAGERS),
        Route("reviews:detail", one, get=CONCERNED),
        *(form(f"reviews:{step}", one, MANAGERS) for step in ("edit", "assign", "meeting", "decide", "reopen")),
        *(Route(f"reviews:{step}", one, post=MANAGERS) for step in ("approve", "delete")),
        Route("reviews:archive", one, get=READERS),
        Route("reviews:input", part, get=CONCERNED, post=MANAGERS | {"member"}),
        Route("reviews:records", [*part, "raised"], get=READERS),
    ]
