from audits.gaps import matches
from audits.gaps.models import Matching


def standard_changed(standard_id: int) -> None:
    if matching := Matching.objects.filter(standard=standard_id).select_related("standard").first():
        matches.request(matching.standard)
