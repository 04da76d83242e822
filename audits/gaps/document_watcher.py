from audits.gaps import matches
from audits.gaps.models import Matching


def documents_changed() -> None:
    """Match again with every standard that has been matched before."""
    for matching in Matching.objects.select_related("standard"):
        matches.request(matching.standard)
