"""What became of a version's sections in a later version."""

from collections.abc import Iterable

from audits.documents.models import Revision, Section
from audits.text.likeness import cosine
from audits.text.tokens import terms

REWRITTEN = 0.5  # under another title, a section must be this alike to count as the same one


class Rewritings:
    """The sections of a later version that stand in no such words in the earlier one."""

    def __init__(self, earlier: Revision, later: Iterable[Section]) -> None:
        unchanged = set(earlier.sections.values_list("digest", flat=True))
        self.terms = {each: _terms_of(each) for each in later if each.digest not in unchanged}

    def of(self, section: Section) -> Section | None:
        """What it was rewritten into: one with its title, or else with much of its text. A number proves nothing."""
        own = _terms_of(section)
        same_title = [each for each in self.terms if section.title and each.title == section.title]
        alike = {}
        for each in same_title or self.terms:
            alike[each] = cosine(len(own & self.terms[each]), len(own), len(self.terms[each]))
        candidates = same_title or [each for each in alike if alike[each] >= REWRITTEN]
        return max(candidates, key=lambda each: alike[each], default=None)


def deleted_sections(earlier: Revision, later: Revision) -> list[Section]:
    """Those that the later version has neither unchanged nor rewritten. The cover does not count."""
    rewritings = Rewritings(earlier, later.sections.exclude(position=0))
    missing = earlier.sections.exclude(position=0).exclude(digest__in=later.sections.values("digest"))
    return [section for section in missing if rewritings.of(section) is None]


def _terms_of(section: Section) -> frozenset[str]:
    return terms(f"{section.title} {section.body}")
