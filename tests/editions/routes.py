from audits.editions import linking
from tests.editions.builders import outlines_compared
from tests.routes import AUDITORS, MANAGERS, READERS, Route, form


def routes(cast):
    comparison = outlines_compared(cast)
    link = comparison.links.first()
    linking.confirm(comparison, cast.auditor, {link.pk: link.version})
    one = [comparison.pk]
    return [
        Route("editions:index", get=READERS),
        form("editions:new", [], AUDITORS),
        Route("editions:detail", one, get=READERS),
        form("editions:edit", one, MANAGERS),
        Route("editions:delete", one, post=MANAGERS),
        Route("editions:confirm", one, post=AUDITORS),
        form("editions:new_link", one, AUDITORS),
        form("editions:edit_link", [*one, link.pk], AUDITORS),
        Route("editions:withdraw", [*one, link.pk], post=AUDITORS),
        Route("editions:transition", one, get=READERS),
        Route("editions:documents", one, get=READERS),
        Route("editions:assess", one, post=AUDITORS),
        Route("editions:carry_matrix", one, post=MANAGERS),
        Route("editions:carry_questions", one, post=AUDITORS),
    ]
