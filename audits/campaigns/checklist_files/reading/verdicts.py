"""Verdicts as people type them. Whatever could mean two things is handed to a person, never guessed."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _

from audits.office.cells import Cell, fold, plain
from audits.office.errors import quoted
from audits.text.characters import HAN, without_spaces


@dataclass(frozen=True)
class Judgement:
    verdict: str | None = None
    grade: str | None = None
    ask: str | None = None


Legend = Mapping[str, Judgement | None]  # a form's own symbols; None for one that stands for no verdict of ours

CONFORMING, NONCONFORMING = Judgement("conforming"), Judgement("nonconforming")

GRADES = {"minor": ("一般", "轻微", "次要", "轻度", "minor"), "major": ("严重", "重大", "主要", "major")}
_FAULTS = (
    "不符合,不符合项,不合格,不合格项,不符,缺失,缺点,NC,NCR,nonconforming,nonconformity,nonconformance,nonconform,"
    "nonconformant,noncompliant,noncompliance"
)


def _graded_phrases(words: tuple[str, ...]) -> str:
    """一般不符合, NC minor and the like; and those of the words that mean a grade even alone, which 一般 does not."""
    phrases = [word for word in words if word in ("轻微", "严重", "minor", "major")]
    for word in words:
        for fault in _FAULTS.split(","):
            if word.isascii() == fault.isascii() or fault == "NC":
                phrases += [f"{word} {fault}", f"{fault} {word}"]
    return ",".join(phrases)


_PHRASES = {
    CONFORMING: (
        "符合,符合要求,符合项,完全符合,合格,满足,满足要求,通过,达标,合规,OK,pass,passed,conforming,conform,"
        "conforms,conformity,conformance,conformant,compliant,compliance,comply,complies,complied,fully compliant,met,"
        "satisfactory,acceptable"
    ),
    NONCONFORMING: (
        f"{_FAULTS},不符合要求,不满足,不通过,未通过,不达标,不合规,NG,NOK,not OK,fail,failed,"
        "not met,not conforming,not compliant,unsatisfactory"
    ),
    Judgement("observation"): (
        "观察项,观察,观察事项,观察点,改进机会,改善机会,改进建议,改善建议,建议项,建议改进,建议,改进项,"
        "OFI,OBS,observation,opportunity for improvement,improvement opportunity,recommendation"
    ),
    Judgement("not_applicable"): "不适用,不涉及,无此项,N/A,not applicable",
    Judgement("partial"): "部分符合,部分满足,partly met,partially met,partial,partially compliant,partially conforming",
    Judgement(): "未审核,未审,未检查,未查,待审核,未评价,not audited,not assessed,not checked",
    Judgement("nonconforming", "minor"): _graded_phrases(GRADES["minor"]),
    Judgement("nonconforming", "major"): _graded_phrases(GRADES["major"]),
}
_WORDS = {fold(phrase): judgement for judgement, phrases in _PHRASES.items() for phrase in phrases.split(",")}
_MARKS = {
    **dict.fromkeys(("√", "v", "y", "yes", "是", "c"), CONFORMING),
    **dict.fromkeys(("×", "x", "n", "no", "否"), NONCONFORMING),
}
_LOOKALIKES = str.maketrans("✓✔✅☑∨✗✘✕✖❌╳〇◯Δ∆", "√√√√√××××××○○△△", "\ufe0f")
_BOXES = re.compile(r"([□☐■☑☒▣✅●○√✓✔]+|\[ ?[xX√]? ?\]|\( ?√? ?\))")
_UNTICKED = re.compile(r"[□☐○\[\]() ]+")

_SYMBOL = r"(?P<symbol>[√×○●◎△▲☆★◇◆※/]|(?<![a-z\d.])(?:n/a|[a-z]{1,3}|\d{1,2})(?![a-z\d]|[.、]\D))"
_MEANING = "(?P<meaning>(?<![a-z不])(?:基本符合|一般|{})(?![a-z]))".format(
    "|".join(r"[- /]?".join(word) for word in sorted(_WORDS, key=len, reverse=True))
)
_LINK_WORDS = "表示|代表|标记|标注|记作|填写|[为是打划画记填用以时的则项]|means|for"
_LINK = rf"""(?P<link>(?:[ "'“”‘’「」()\[\]:=\-—–]|{_LINK_WORDS}){{0,8}})"""


def parse_verdict(value: Cell | None, legend: Legend | None = None) -> Judgement:
    """An empty cell gives no verdict and no question. Never raises: doubt goes into `ask`."""
    text = plain(value)
    if not text:
        return Judgement()
    judgement = _single(text, legend or {}) or _ticked(text, legend or {}) or _agreed(text, legend or {})
    return judgement or unclear(value)


def unclear(value: object) -> Judgement:
    return Judgement(ask=_("Which verdict does “%(value)s” mean?") % {"value": quoted(value)})


def parse_grade(value: Cell | None) -> str | None:
    word = fold(value)
    for grade, words in GRADES.items():
        if word in words:
            return grade
    return _WORDS.get(word, Judgement()).grade


def parse_option(title: str) -> Judgement | None:
    """The verdict that a tick beside this title, or in a column under it, stands for."""
    first_part = re.split(rf"[\n(]|(?<=[{HAN}]) *(?=[A-Za-z])", plain(title))[0]  # 符合, of "符合 (C)" or "符合 OK"
    for part in (title, first_part):
        if grade := parse_grade(part):
            return Judgement("nonconforming", grade)
        if judgement := _single(plain(part), {}):
            return judgement
    return None


def agree(judgements: Iterable[Judgement]) -> Judgement | None:
    """The one verdict that all of these give, with the grade that any of them adds."""
    judgements = list(judgements)
    verdicts = {each.verdict for each in judgements}
    grades = {each.grade for each in judgements if each.grade}
    if len(verdicts) != 1 or len(grades) > 1:
        return None
    return Judgement(verdicts.pop(), grades.pop() if grades else None)


def symbol_of(text: str) -> str:
    return without_spaces(text.translate(_LOOKALIKES).casefold()).strip("。.")


def read_legend(texts: Iterable[str]) -> Legend:
    """The symbols that a form explains, as in "○ 符合 △ 一般不符合" or "符合打√，不符合打×"."""
    legend: dict[str, Judgement | None] = {}
    for text in texts:
        for symbol, meaning in _explained_symbols(text):
            for alike in ("×", "x") if symbol in ("×", "x") else (symbol,):
                is_contradicted = alike in legend and legend[alike] != meaning
                legend[alike] = None if is_contradicted else meaning
    return legend


def _explained_symbols(line: str) -> list[tuple[str, Judgement | None]]:
    text = plain(line[:1000]).translate(_LOOKALIKES).casefold()
    if "/" in text:  # a slash between options is no symbol
        text = re.sub(r"""(?<![“"'(打划填用n])/(?![”"')=:]|表示|为)""", ",", text)
    if not re.search(r"[√×○●◎△▲☆★◇◆※=:(\-—–“]|表示|[打填记为]", text):
        return []
    # Symbols stand before their meanings or after them. The reading that finds more pairs wins, then the earlier one.
    readings = [_pairs(pattern, text) for pattern in (_SYMBOL + _LINK + _MEANING, _MEANING + _LINK + _SYMBOL)]
    pairs = max(readings, key=lambda found: (len(found), -found[0].start() if found else 0))
    meanings = [(pair["symbol"], parse_option(pair["meaning"])) for pair in pairs]
    explained = {symbol for symbol, _meaning in meanings}
    for symbol in re.findall(r"""([√×○△])[”"' ]?(?:表示|代表|=)""", text):
        if symbol not in explained:  # it means something that is no verdict of ours
            meanings.append((symbol, None))
    return meanings


def _pairs(pattern: str, text: str) -> list[re.Match[str]]:
    return [pair for pair in re.finditer(pattern, text) if _explains(pair)]


def _explains(pair: re.Match[str]) -> bool:
    """A short word or a number that merely stands beside a verdict, as in "a nonconformity", is not its symbol."""
    symbol = pair["symbol"]
    if not symbol.isalnum():
        return True
    lettered = symbol.isalpha() and not pair["meaning"].isascii()
    return bool(lettered or pair["link"].strip()) and fold(pair[0]) not in _WORDS


def _single(text: str, legend: Legend) -> Judgement | None:
    if (symbol := symbol_of(text)) in legend:
        return legend[symbol]
    # Only spacing and punctuation are folded away: "符合?" and "×符合" do not say 符合.
    return _MARKS.get(symbol) or _WORDS.get(re.sub(r"[-_/.,:;()。!]", "", symbol))


def _ticked(text: str, legend: Legend) -> Judgement | None:
    """One of several options with a box each: □符合 ■不符合."""
    parts = [part.strip(" \n,;、/") for part in _BOXES.split(text)]
    words, boxes = parts[::2], parts[1::2]
    if not boxes or (words[0] and words[-1]) or (len(boxes) == 1 and boxes[0] not in "□☐■☑☒"):
        return None
    labels = words[:-1] if words[0] else words[1:]  # each stands before its box, or after it
    if not all(labels):
        return None
    chosen = [label for box, label in zip(boxes, labels, strict=True) if not _UNTICKED.fullmatch(box)]
    options = [legend.get(symbol_of(label)) or parse_option(label) for label in chosen]
    if not options:
        return Judgement()
    return None if None in options else agree(filter(None, options))


def _agreed(text: str, legend: Legend) -> Judgement | None:
    """The same verdict said twice: "符合 OK", "√ 符合", "不符合 (NC)"."""
    parts = re.findall(rf"[{HAN}]+|[A-Za-z][-A-Za-z/ ]*|[^\s()/,:;、\-]", text[:200])
    found = [_single(part, legend) for part in parts]
    return None if None in found or len(text) > 200 else agree(filter(None, found))
