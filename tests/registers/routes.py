from tests.registers.builders import aspect, objective, obligation
from tests.routes import AUDITORS, CONCERNED, MANAGERS, SIGNED_IN, Route, form
from tests.standards.builders import import_clauses


def routes(cast):
    text = import_clauses("园区规定", ("1", "总则", "应当密闭。"))
    entries = {
        "aspect": aspect(cast),
        "obligation": obligation(cast, department=cast.workshop, standard=text),
        "objective": objective(cast),
    }
    rows = [
        Route("registers:index", get=SIGNED_IN),
        form("registers:rule", [], MANAGERS),
        form("registers:evaluate", [], AUDITORS),
        *(form(f"registers:{step}", [entries["obligation"].pk], AUDITORS) for step in ("articles", "replace")),
        *(
            form(f"registers:{step}", [entries["objective"].pk], AUDITORS | {"member"})
            for step in ("values", "add_action")
        ),
    ]
    for name, entry in entries.items():
        rows += [
            Route(f"registers:{name}s", get=SIGNED_IN),
            Route(f"registers:{name}", [entry.pk], get=CONCERNED),
            *(form(f"registers:{step}_{name}", [], AUDITORS) for step in ("new", "import")),
            *(form(f"registers:{step}_{name}", [entry.pk], AUDITORS) for step in ("edit", "review")),
            Route(f"registers:delete_{name}", [entry.pk], post=AUDITORS),
        ]
    return rows
