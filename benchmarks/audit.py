"""A 123-row audit over HTTP, against the medians measured for CISO Assistant (docs/benchmarks.md)."""

from itertools import cycle

from benchmarks.timing import floor_ms, head, medians, row
from tests.server import Site
from tests.visitor import Visitor

PEER = {
    "open the checklist": 205,
    "save a verdict": 53,
    "create the audit": 59,
    "xlsx": 135,
    "CSV": 89,
    "Word report": 2400,
}
STANDARD = """
from tests.standards.builders import import_clauses
text = "组织应确定与其宗旨相关的事项，保留文件化信息，并定期评审：\\na) 过程的准则；\\nb) 监视和测量的结果。"
rows = [(f"{n // 12 + 4}.{n %% 12 + 1}", f"要求 {n}", text * 2) for n in range(%d)]
print(import_clauses("B %d", *rows).pk)
"""
HALF_AUDITED = """
from audits.accounts.models import User
from audits.campaigns import findings
from audits.campaigns import recording
from audits.campaigns.models import Item
from audits.evidence.attaching import attach
from tests.support import picture
user, items = User.objects.get(username="manager"), list(Item.objects.filter(audit=%d))
for item in items[::2]:
    recording.record(item, user, verdict="conforming", notes="抽查了三份记录，内容完整，与现场一致。")
for item in items[1::24]:
    recording.record(item, user, verdict="nonconforming", notes="三只废油桶没有标签。")
    attach(item, user, picture("现场.jpg", size=(1600, 1200)))
    findings.raise_from_row(item, user, requirement="应有标签")
print(items[3].pk)
"""


def half_done_audit(site, visitor, rows):
    """The form that creates an audit of so many rows, and the ids of one such audit and of an unaudited row."""
    form = {"title": "内审", "standards": site.python(STANDARD % (rows, rows)), "start": "whole"}
    audit = int(visitor.post("/audits/new/", form).headers["Location"].split("/")[2])
    return form, audit, site.python(HALF_AUDITED % audit)


def run(folder, options):
    with Site(folder) as site:
        site.add_cast()
        visitor = Visitor(site, "manager")
        form, audit, item = half_done_audit(site, visitor, 123)
        flips = cycle([{"seen_verdict": "", "verdict": "conforming"}, {"seen_verdict": "conforming", "verdict": ""}])
        requests = {
            "open the checklist": lambda: visitor.get(f"/audits/{audit}/checklist/"),
            "save a verdict": lambda: visitor.post(f"/audits/rows/{item}/save/", next(flips)),
            "create the audit": lambda: visitor.post("/audits/new/", form),
            "xlsx": lambda: visitor.get(f"/audits/{audit}/checklist/export/?format=xlsx"),
            "CSV": lambda: visitor.get(f"/audits/{audit}/checklist/export/?format=csv"),
            "Word report": lambda: visitor.get(f"/forms/audit-report/{audit}/word/"),
        }
        head("Request", "Median ms", "CISO Assistant ms", "Ratio")
        row("an empty Django view", floor_ms(), "", "")
        for name, taken in medians(requests, 200).items():
            row(name, taken, PEER[name], PEER[name] / taken)
