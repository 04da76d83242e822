"""The example factory's last management review, approved, and the next one, in preparation."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import time

from audits.actions import workflow as actions
from audits.example.firm import YEARS, Firm, say
from audits.example.review_texts import DECISIONS, MINUTES, OUTPUTS, PURPOSE, REPORTED, REPORTERS, REPORTING
from audits.registers.periods import DAY, DateRange, shifted
from audits.reviews import compiling, workflow
from audits.reviews.models import Review


def build(firm: Firm) -> None:
    """The firm reviews each half year.

    A copy after the first reviews a month before the other records begin: with no charts, it is quick to issue.
    """
    month = firm.today.replace(day=1)
    period = DateRange(shifted(month, -6), month - DAY)
    present = replace(firm, copy=0)  # its days count from today
    if firm.copy:
        first = shifted(period.before.first, -12 * (YEARS + 2) - firm.copy % (12 * YEARS))
        _hold(present, DateRange(first, shifted(first, 1) - DAY), DECISIONS[:1])
        return
    _hold(present, period.before, DECISIONS)
    with firm.on(0):
        for part in _plan(firm, period, -12).inputs.filter(topic__in=REPORTING):
            workflow.write_input(part, part.owner or firm.manager, text=say(*REPORTING[part.topic]))


def _hold(firm: Firm, period: DateRange, decisions: Sequence[tuple]) -> None:
    held = (firm.today - period.last).days - 10  # days ago
    with firm.on(held + 8):
        review = _plan(firm, period, held)
    with firm.on(held):
        for part in review.inputs.all():
            if words := REPORTED.get(part.topic):
                workflow.write_input(part, part.owner or firm.manager, text=say(*words))
            elif not compiling.is_answered(part):
                workflow.write_input(part, firm.manager, text=say("本期没有此类记录。", "There was none this period."))
        outputs = {name: say(*words) for name, words in OUTPUTS.items()}
        workflow.record_meeting(review, firm.manager, minutes=say(*MINUTES), absent=[firm.heads["office"]], **outputs)
        decided = [
            workflow.decide(
                review, firm.manager, description=say(*words), owner=firm.heads[key], due=firm.day(held - days)
            )
            for key, days, words, _result in decisions
        ]
        workflow.approve(review, review.chair)
    for action, (_key, days, _words, result) in zip(decided, decisions, strict=True):
        if result:
            with firm.on(held - days + 5):
                actions.report_done(action, action.owner, result=say(*result))
                actions.verify(action, firm.manager, effective=True, verification=say("现场确认。", "Seen on site."))


def _plan(firm: Firm, period: DateRange, days_ago: int) -> Review:
    review = workflow.plan_review(
        firm.manager,
        title=say(f"{period.last.year} 年 {period.last.month} 月管理评审", f"Management review to {period.last:%Y-%m}"),
        starts_on=period.first,
        ends_on=period.last,
        held_on=firm.day(days_ago),
        held_at=time(9),
        inputs_due=firm.day(days_ago + 3),
        place=say("二楼会议室", "Meeting room"),
        purpose=say(*PURPOSE),
        chair=firm.heads["management"],
        attendees=[firm.manager, *(head for key, head in firm.heads.items() if key != "management")],
    )
    owners = {topic: firm.heads[key] if key else firm.manager for topic, key in REPORTERS.items()}
    return workflow.assign_inputs(review, firm.manager, owners=owners)
