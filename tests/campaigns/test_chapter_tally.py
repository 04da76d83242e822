from audits.campaigns import planning, recording
from audits.campaigns.chapter_tally import tally_by_chapter


def test_a_row_counts_once_in_each_chapter_that_it_cites(cast, iso14001):
    audit = planning.create_audit(cast.manager, standards=[iso14001], title="内审", start="empty")
    for numbers, verdict in [
        (["8.1", "8.2", "6.1.2"], "nonconforming"),
        (["8.1"], "conforming"),
        (["8.2"], ""),
        ([], "observation"),
    ]:
        clauses = [iso14001.clauses.get(number=number) for number in numbers]
        row = recording.add_question(audit, cast.manager, question="查记录", clauses=clauses)
        recording.record(row, cast.manager, verdict=verdict)

    tallies = tally_by_chapter(audit)

    planning_chapter, operation = iso14001.clauses.filter(number__in=["6", "8"])
    assert [(chapter, tally.name, tally.counts) for chapter, tally in tallies.items()] == [
        (planning_chapter.pk, f"6 {planning_chapter.heading}", {"nonconforming": 1}),
        (operation.pk, f"8 {operation.heading}", {"nonconforming": 1, "conforming": 1, "": 1}),
        (None, "Other", {"observation": 1}),
    ]
