"""Text to the terms that matching compares: pairs of Chinese characters, Latin stems and their pairs, and subjects."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from audits.documents.mentions import fold_in_place
from audits.text.tokens import CHINESE, HAN, stem

SUBJECT = "#"
# Words of grammar part a run of Chinese, so that no pair bridges two words.
GRAMMAR = re.compile(
    "应当|以及|及其|或者|进行|有关|相关(?!方)|以下|下列|包括|通过|对于|根据|按照|必须|可以|适用于|本公司|公司|确保|负责"
    "|(?<!目)的|[和或并其了在是将由各等该本所之]|(?<!参)与|及(?!时)|(?<![响适供相对反])应(?![急变对])"
)
STOP = frozenset(
    """a an and any are as at be been by can e for from g has have how i if in including into is it its may must no not
    of on or other our shall should such that the their these this those to was we were what when where which who will
    with within you your""".split()  # noqa: SIM905
)
RUN = re.compile(f"[{HAN}]{{2,}}")
WORD = re.compile(f"[^\\W\\d_{HAN}]+")

Span = tuple[str, int, int]


@cache
def _thesaurus() -> tuple[re.Pattern[str], dict[str, str]]:
    lines = Path(__file__).with_name("thesaurus.txt").read_text("utf-8").splitlines()
    subjects = {
        name if CHINESE.search(name) else " ".join(map(stem, name.split())): SUBJECT + line.partition(",")[0]
        for line in lines[1:]
        for name in line.split(", ")
    }
    chinese = sorted(filter(CHINESE.search, subjects), key=len, reverse=True)
    return re.compile(f"(?=({'|'.join(chinese)}))"), subjects


def spans(text: str) -> Iterator[Span]:
    """Each term, with where it starts and ends in the text."""
    folded = fold_in_place(text)
    names, subjects = _thesaurus()
    last: dict[str, int] = {}
    for match in names.finditer(folded):
        if match.start() >= last.get(subject := subjects[match[1]], 0):
            last[subject] = match.end(1)
            yield subject, *match.span(1)
    for run in RUN.finditer(GRAMMAR.sub(lambda match: " " * len(match[0]), folded)):
        for start in range(run.start(), run.end() - 1):
            yield folded[start : start + 2], start, start + 2
    words = list(WORD.finditer(folded))
    stems = [stem(word[0]) for word in words]
    for place, word in enumerate(words):
        if word[0] not in STOP and len(word[0]) > 1:
            yield stems[place], *word.span()
            before = words[place - 1]
            if place and before[0] not in STOP and folded[before.end() : word.start()] in (" ", "-"):
                yield f"{stems[place - 1]} {stems[place]}", before.start(), word.end()
        for end in range(place + 1, min(place + 5, len(words)) + 1):
            if found := subjects.get(" ".join(stems[place:end])):
                yield found, word.start(), words[end - 1].end()


def terms(text: str) -> Counter[str]:
    return Counter(term for term, _start, _end in spans(text))


def is_chinese(text: str) -> bool:
    return len(CHINESE.findall(text)) > len(WORD.findall(text))


def marked(text: str, shared: Collection[str]) -> SafeString:
    """The text as HTML, with the shared terms in <mark>."""
    stretches: list[list[int]] = []
    for start, end in sorted((start, end) for term, start, end in spans(text) if term in shared):
        if stretches and start <= stretches[-1][1]:
            stretches[-1][1] = max(end, stretches[-1][1])
        else:
            stretches.append([start, end])
    html, done = [], 0
    for start, end in stretches:
        html += [escape(text[done:start]), "<mark>", escape(text[start:end]), "</mark>"]
        done = end
    return mark_safe("".join([*html, escape(text[done:])]))
