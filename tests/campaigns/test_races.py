"""Records are used while a colleague deletes them, on a real server with a connection for each person."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.campaigns.browsing import IN_SITE
from tests.support import picture
from tests.visitor import Visitor

ROUNDS = 8
LONGEST_DELAY = 0.05  # seconds, about as long as a request takes
SET_UP = f"""
rounds = []
for number in range({4 * ROUNDS}):
    audit = department_audit(cast)
    visit = schedule(audit, cast.manager, department=cast.store)
    spare = Department.objects.create(name=f"临时 {{number}}")
    row = audit.items.filter(department=cast.store).first()
    rounds.append(dict(audit=audit.pk, visit=visit.pk, row=row.pk, store=cast.store.pk, spare=spare.pk,
                       clause=row.clauses.first().pk, year=2100 + number))
print(json.dumps(rounds))
"""
DELETIONS = [
    "/audits/{audit}/delete/",
    "/audits/rows/{row}/delete/",
    "/audits/{audit}/departments/{store}/remove/",
    "/settings/departments/{spare}/delete/",
]


def uses(ids):
    """Addresses with what is posted to them. Any recorded work would stop the deletion, so each round does one."""
    line = {"day": "2099-01-01", "starts": "9:00", "ends": "10:00", "version": 1}
    month = {"months": f"{ids['spare']}-5"}
    return [
        ("/audits/{audit}/", None),
        ("/audits/{audit}/checklist/", None),
        ("/audits/rows/{row}/", None),
        ("/audits/{audit}/checklist/add/", {"question": "新", "department": ids["spare"]}),
        ("/audits/{audit}/schedule/{visit}/", line | {"department": ids["spare"]}),
        ("/audits/{audit}/build/", {"departments": ids["store"]}),
        ("/audits/rows/{row}/edit/", {"question": "改", "department": ids["spare"], "version": 1}),
        ("/audits/new/", {"title": "副本", "start": "copy", "earlier": ids["audit"]}),
        ("/audits/matrix/", {f"{ids['clause']}-{ids['spare']}": "owns"}),
        ("/audits/programme/{year}/edit/", month),
        ("/audits/programme/{year}/edit/", month),
    ]


@pytest.mark.slow
def test_using_what_is_being_deleted_is_never_a_server_error_and_loses_no_saved_work(site):
    site.add_cast()
    rounds, chance = site.python(IN_SITE + SET_UP), random.Random(15)
    deleter, recorder, *others = (Visitor(site, name) for name in ("admin", "auditor", *["manager"] * 3))

    def send(visitor, delay, address, ids, data, files=None):
        time.sleep(delay)
        method = "GET" if data is None else "POST"
        headers = {"Accept": "application/json"} if visitor is recorder else {}
        return visitor.request(method, address.format(**ids), data=data, files=files, headers=headers)

    with ThreadPoolExecutor(5) as pool:
        for number, ids in enumerate(rounds):
            deletion = DELETIONS[number % len(DELETIONS)]
            work = chance.choice(
                [
                    ("/audits/rows/{row}/save/", ids, {"notes": "已查"}),
                    ("/evidence/on/campaigns.item/{row}/", ids, {}, {"file": ("现场.png", picture().read())}),
                ]
            )
            requests = [(deleter, deletion, ids, {}), (recorder, *work)]
            for visitor, (address, data) in zip(others, chance.sample(uses(ids), len(others)), strict=True):
                requests.append((visitor, address, ids, data))
            sent = [pool.submit(send, who, chance.uniform(0, LONGEST_DELAY), *rest) for who, *rest in requests]
            statuses = [each.result().status_code for each in sent]
            assert max(statuses) < 500, (requests, statuses, site.console)
            assert statuses[0] != 404
            row_is_there = deleter.get(f"/audits/rows/{ids['row']}/").status_code == 200
            assert (statuses[1] == 200) == row_is_there, (requests, statuses)
