"""Which of a clause's first words are its title. A numbered paragraph has none."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

from ..clauses.candidates import ANNEX_STATUS
from ..clauses.heading import Form, Heading, cut
from ..layout.lines import Line, Role
from ..text import CAPTION, HAN, HAS_HAN, LIST_MARKER, NOTE, REQUIREMENT, SENTENCE_END, squeezed, width
from .body import paragraphs
from .type import BodyType

LONGEST_TITLE, LONGEST_LABEL = 70, 7  # ems; a label ends in a colon
CLAUSE_PUNCTUATION = re.compile(f"[。；]|[{HAN}）)][;:：]\\s*[{HAN}\\d]")
LEADS_IN = re.compile(
    r"如下|下[列式表述]|以下|包括|见[表图附]|按[表图照式]|执行[表G]|分为|(?<!不)符合(?!性)|(?i:as follows|following)"
)
# "Control of documents." A sentence is longer, or has a verb.
CLOSED_NAME = re.compile(r"¿?[A-ZÀ-Þ][a-zà-ÿ-]+(?: (?!(?:is|are|see|may|can|appl\w+)\b)[A-Za-zÀ-ÿ-]+){0,3} ?[.?]")
# 危险废物 hazardous waste：指……
DEFINED_INLINE = re.compile(
    rf"(?P<term>[^，。；：:\t]{{1,30}}?(?:\s*[A-Za-z][A-Za-z\s,\-()（）/]*)?)"
    rf"(?:\s*[：:]\s*|\s*(?=是指|系指)|(?:\s+|(?<=[)）]))(?=指)|(?:\t|(?<=[a-z]{{3}}) ?)(?=[{HAN}]))(?=\S)"
)


DEFINED_AFTER_DASH = re.compile(r"(?P<term>[^.:—–“‘\"]{2,70}?)(?:\s*[:—–]-?|\s-)\s*(?=\w|$)")
CAPITALISED = re.compile(r"[A-Z][\w&-]*(?:\s(?:[a-z]{1,3}\s)?[A-Z][\w&-]*)*")
# Says what kind of word a term is, and is no part of it.
QUALIFIER = re.compile(
    r"\s*[(（](?:[动名]词|[首许优拒]\w术语|verb[eo]?|noun|nom|sustantivo|(?:preferred|admitted) term)[)）]"
)


@dataclass(slots=True)
class Split:
    title: list[Line]
    body: list[Line]
    sure: bool = True  # False for a short line without a full stop, which might be either
    status: str = ""  # of an annex, as printed: "(informative)"


def split_title(heading: Heading, lines: list[Line], body: BodyType, is_term: bool) -> Split:
    """`lines` start after the printed number."""
    if heading.form in (Form.MATTER, Form.DOCUMENT):
        start, stop = heading.title.start, heading.title.stop
        return Split(lines[start:stop], lines[:start] + lines[stop:])
    if heading.form is Form.ANNEX:
        return _annex(heading, lines, body)
    if not lines or lines[0].role is Role.ROW:
        return Split([], lines)
    if heading.form is Form.DIVISION:
        title = list(takewhile(lambda line: not re.search("[。；]", line.text), lines[:3]))
        return Split(title, lines[len(title) :])
    if heading.form is Form.ARTICLE and heading.number.startswith("第"):
        bracketed = re.match(r"【[^】]+】|[(（][^()（）。，]{2,25}[)）]$", lines[0].text)
        if not bracketed or (len(lines) == 1 and bracketed[0] == lines[0].text):  # （删去） is all its text
            return Split([], lines)
        return _within_line(lines, bracketed.end(), bracketed.end())
    if heading.form is Form.ARTICLE and len(lines) == 1 and lines[0].text.endswith("."):
        return Split([], lines)
    return (_term(lines, body) if is_term else None) or _clause(heading, lines, body)


def _clause(heading: Heading, lines: list[Line], body: BodyType) -> Split:
    first, paragraph = lines[0], paragraphs(lines[:8])[0]
    end = _run_in(first, body)
    if end and (first.text[end].isupper() or first.text[end - 1] == "\t"):
        return _within_line(lines, end, end)
    top_level = len(heading.path) == 1
    if body.differs(first):
        title = [first, *takewhile(lambda line: _carries_title(first, line), lines[1:3])]
        text = " ".join(line.text for line in title)
        ends_paragraph = len(title) == len(lines) or lines[len(title)].opens or not body.differs(lines[len(title)])
        is_sentence = re.search("[。；;，]", text) or (text.endswith(".") and REQUIREMENT.search(text))
        if ends_paragraph and not is_sentence and not _is_lead_in(text, top_level):
            return Split(title, lines[len(title) :], sure=top_level or not text.endswith((":", "：")))
    text = " ".join(line.text for line in paragraph)
    if top_level and (inline := re.match(f"([{HAN}]{{2,10}})\\s?[:：]\\s*", first.text)):
        return _within_line(lines, inline.end(1), inline.end())
    if top_level and len(paragraph) == 1 and width(text) < 20 and not text.endswith(("。", "；", ";")):
        return Split(paragraph, lines[1:])
    if (
        len(lines) > 1
        and CLOSED_NAME.fullmatch(text)
        and not REQUIREMENT.search(text)
        and not NOTE.match(lines[1].text)
    ):
        return Split(paragraph, lines[len(paragraph) :], sure=False)
    if text.endswith((":", "：")) and width(text) < LONGEST_LABEL and not _is_lead_in(text, top_level):
        return Split([], lines, sure=False)
    if SENTENCE_END.search(text) or CLAUSE_PUNCTUATION.search(text) or width(text) > LONGEST_TITLE:
        return Split([], lines)
    if len(paragraph) > 2 or text.endswith((",", "，", "、")) or LIST_MARKER.match(text) or CAPTION.match(text):
        return Split([], lines)
    if REQUIREMENT.search(text) or re.search(f"，|[{HAN}],", text) or (width(text) > 8 and LEADS_IN.search(text)):
        return Split([], lines, sure=False)
    return Split(paragraph, lines[len(paragraph) :], sure=False)


def _is_lead_in(text: str, top_level: bool) -> bool:
    return text.endswith((":", "：")) and not top_level and bool(REQUIREMENT.search(text) or LEADS_IN.search(text))


def _carries_title(first: Line, line: Line) -> bool:
    if line.role is Role.ROW or line.style != first.style or abs(line.size - first.size) > 0.3:
        return False
    near = line.page == first.page and 0 < line.baseline - first.baseline < 1.45 * line.size
    long = first.x1 > first.left + 0.6 * (first.right - first.left)
    return (not line.opens or (near and long)) and not CAPTION.match(line.text)


def _run_in(line: Line, body: BodyType) -> int:
    """Where a title in a heading's type ends, if the text goes on in the same line; else 0."""
    spans = [span for span in line.spans if any(map(str.isalpha, span.text))]
    lead = list(takewhile(body.stands_out, spans))
    rest = spans[len(lead) :]
    if not lead or sum(width(span.text) for span in rest if not body.stands_out(span)) < 8:
        return 0
    return max(0, line.text.find(rest[0].text.strip()[:6], len(squeezed(lead[0].text)) // 2))


def _term(lines: list[Line], body: BodyType) -> Split | None:
    """A term's line, with its English name where that stands below or wraps."""
    first = lines[0]
    if qualifier := QUALIFIER.search(first.text):
        return _within_line(lines, qualifier.start(), qualifier.start())
    if not HAS_HAN.search(first.text):
        return _latin_term(lines, body)
    paragraph = " ".join(line.text for line in paragraphs(lines[:8])[0])
    inline = DEFINED_INLINE.match(first.text)
    runs_on = len(lines) > 1 and not lines[1].opens and re.search(f"[{HAN}]{{8}}$", first.text)
    if inline and (
        re.search(f"。|，|[{HAN}],", first.text) or ((len(lines) == 1 or runs_on) and SENTENCE_END.search(paragraph))
    ):
        return _within_line(lines, inline.end("term"), inline.end())
    if re.search(f"。|[{HAN}][，,][{HAN}]", first.text) or NOTE.match(first.text):
        return None
    if len(lines) > 1 and not lines[1].opens and not re.search("[A-Za-z]{3}", first.text):
        return None
    english = takewhile(
        lambda ln: ln.role is Role.TEXT and re.fullmatch(r"[A-Za-z(][ -~\t’（），；]+", ln.text), lines[1:3]
    )
    title = [first, *english]
    return Split(title, lines[len(title) :])


def _latin_term(lines: list[Line], body: BodyType) -> Split | None:
    first = lines[0]
    if end := _run_in(first, body):
        return _within_line(lines, end, end)
    alone = len(lines) > 1 and (lines[1].opens or body.differs(first))
    if alone and not first.text.endswith("."):
        return Split([first], lines[1:])
    if inline := DEFINED_AFTER_DASH.match(first.text):
        return _within_line(lines, inline.end("term"), inline.end())
    if len(lines) < 2:
        return None
    # In a narrow column, a term fills its line or runs into the next.
    inline = DEFINED_AFTER_DASH.match(lines[1].text)
    if inline and CAPITALISED.fullmatch(f"{first.text} {inline['term']}"):
        rest = _within_line(lines[1:], inline.end("term"), inline.end())
        return Split([first, *rest.title], rest.body)
    return Split([first], lines[1:]) if CAPITALISED.fullmatch(first.text) and lines[1].text[0].isupper() else None


def _annex(heading: Heading, lines: list[Line], body: BodyType) -> Split:
    """The name follows "Annex A" and its status, which stands before or after it."""
    status = ""
    lines = list(lines)
    for at, line in enumerate(lines[:4]):
        if line.role is Role.TEXT and (match := ANNEX_STATUS.search(line.text)) and width(line.text) < 45:
            status, rest = match[0], f"{line.text[: match.start()]} {line.text[match.end() :]}".strip()
            lines[at : at + 1] = [replace(line, text=rest)] if rest else []
            break
    cited_in = lines[:1] if lines and re.fullmatch(r"\([^()]+\)", lines[0].text) else []  # (Clause 4)
    lines = lines[len(cited_in) :]
    title: list[Line] = []
    for line in lines[:4]:
        if line.role is Role.ROW or CAPTION.match(line.text) or re.search("[。；：:]$|。", line.text):
            break
        if title:
            above = title[-1]
            alike = line.style[1] == above.style[1] and abs(line.size - above.size) < 0.1 * line.size
            close = line.page == above.page and line.baseline - above.baseline < 2 * line.size
            if not (alike and close and (line.centred or line.size > 1.08 * body.size or line.style[1])):
                break
        else:
            prominent = line.centred or body.differs(line) or line.size > 1.25 * body.size
            if not prominent and (len(paragraphs(lines[:2])[0]) > 1 or line.text[-1] == "."):
                break
        if LIST_MARKER.match(line.text) and not title:
            break
        title.append(line)
    return Split(title, cited_in + lines[len(title) :], status=status)


def _within_line(lines: list[Line], title_end: int, body_start: int) -> Split:
    first = lines[0]
    rest = [cut(first, body_start)] if first.text[body_start:].strip() else []
    return Split([cut(first, 0, title_end)], rest + lines[1:])
