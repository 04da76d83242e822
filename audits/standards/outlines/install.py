from django.db import transaction

from audits.standards.mirror import mirror
from audits.standards.models import Clause, Question, Standard
from audits.standards.outlines.catalog import Outline, outlines


def install_outlines() -> None:
    """Add the shipped outlines that the site lacks. One that it already has is never changed."""
    present = set(Standard.objects.values_list("outline", flat=True))
    for outline in outlines().values():
        if outline.code not in present and not Standard.objects.named(outline.code):
            install(outline, outline.code)


@transaction.atomic
def install(outline: Outline, code: str) -> Standard:
    standard = Standard.objects.create(
        code=code,
        outline=outline.code,
        system=outline.system,
        language="en",
        title=outline.title["en"],
        translations={"zh": outline.title["zh"]},
    )
    clauses: dict[str, Clause] = {}
    for position, (number, entry) in enumerate(outline.clauses.items()):
        clause = Clause(standard=standard, number=number, position=position, title=entry.title["en"])
        clause.parent, clause.level = clauses.get(number.rpartition(".")[0]), number.count(".") + 1
        clause.translations = {"zh": entry.title["zh"]}
        clauses[number] = clause
    Clause.objects.create_tree(list(clauses.values()))
    mirror(list(clauses.values()))

    asked = [(clause, texts) for number, clause in clauses.items() for texts in outline.questions(number)]
    questions = Question.objects.bulk_create(
        Question(
            text_zh=texts["zh"], text_en=texts["en"], evidence_zh=texts["evidence_zh"], evidence_en=texts["evidence_en"]
        )
        for _, texts in asked
    )
    link = Question.clauses.through
    link.objects.bulk_create(
        link(question=each, clause=clause) for each, (clause, _) in zip(questions, asked, strict=True)
    )
    return standard
