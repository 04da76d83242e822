"""What a document calls itself, on its cover, in its page headers and in its file's name."""

import re
import unicodedata
from pathlib import PurePath

from audits.text.tokens import CHINESE, HAN, fold

GENRE = re.compile(
    r"(?:程序|手册|制度|规定|办法|规程|规范|指导书|预案|方案|细则|准则|守则|方针|标准|流程|计划)$"
    r"|\b(?:procedure|manual|policy|plan|instructions?|programme|program|guidelines?|standard)\b"
)
# Headings end like this too, so it names a document only where nothing else does.
LESSER_GENRE = re.compile(r"(?:职责|方法|要求|须知|说明书?|清单|一览表|目标)$")
NOT_A_TITLE = re.compile(
    r"[:。,;?]|\.$|^[\d•a-z]|^.、|^(?:工作|作业|操作|管理)?(?:程序|标准|流程)$|(?i:^(?:procedure|policy)$|^end of)"
)
CODE = r"[A-Za-z][A-Za-z0-9]*(?:[-/._—–]+[A-Za-z0-9]+)*(?: \d+(?:[-/.]\d+)*\b)?"
LABEL = (
    r"第? ?(?:[A-Za-z] ?[/.-]? ?\d{1,2}(?:\.\d{1,2}){0,3}|\d{1,4}(?:[./]\d{1,2}){0,3}"
    r"|[A-Za-z](?![A-Za-z])|[一二三四五六七八九十](?= ?版))"
)
FILE_CODE = re.compile(r"[A-Za-z]{1,8}(?:[-_.][A-Za-z]{1,8})*[-_.]?\d+(?:[-_.]\d+)*(?![A-Za-z])")
FILE_LABEL = re.compile(r"(?i)(?<![a-z])(?:v|rev\.? ?)(\d+(?:\.\d+)*)|(?<![a-z])([a-z]\d?)版")
SPREAD = re.compile(rf"(?<![{HAN}])([{HAN}]) \| (?=[{HAN}]\b)")  # 版  本, set wide in a PDF
VALUE = r"[^|:]{2,80}(?= \||$)"
BETWEEN = r"\.?(?: ?: ?(?:\| )?| \| | )"  # a label and its value may be in neighbouring cells


def _field(names: str, pattern: str, lines: list[str]) -> str:
    spaced = re.sub(f"(?<=[{HAN}])(?=[{HAN}])", " ?", names)
    wanted = re.compile(rf"(?:^|[ |])(?i:{spaced}){BETWEEN}({pattern})")
    return next((match[1].strip() for line in lines if (match := wanted.search(line))), "")


def identify(front: list[str], filename: str) -> tuple[str, str, str, str]:
    """Code, title, version and owner. `front` is the lines of the cover, then those of the page headers."""
    lines = [SPREAD.sub(r"\1", unicodedata.normalize("NFKC", line)) for line in front if len(line) < 400]
    stem = unicodedata.normalize("NFKC", PurePath(filename).stem).strip()
    named = FILE_CODE.match(stem)
    dated = FILE_LABEL.search(stem, named.end() if named else 0)
    called = FILE_LABEL.sub("", stem[named.end() if named else 0 :]).replace("_", " ")
    called = re.sub(r"^\d{1,3} ?[-.、 ]|\(\d*\)|- ?(?:副本|Copy)$", "", called).strip(" -.")

    code_names = r"文件编[号码]|文件編[號碼]|文件号|编号|編號|doc(?:ument|\.)? ?(?:no|number|id|code|ref(?:erence)?|#)"
    label_names = (
        r"文件版[本次]|版本[号號]?(?:/ ?[^ :|]{1,4})?|版[次号]|version|revision|rev(?:ision)?\.? ?no|rev|issue(?: no)?"
    )
    owner_names = (
        r"(?:归口|主控|责任|主管|编制|制定|制订|起草)(?:部门|单位)|[編制][制定]部門|(?:document |process )?owner"
    )
    code = _field(code_names, rf"(?=\S*[\d-]|\w+ \d){CODE}", lines) or (named[0] if named else "")
    label = _field(label_names, LABEL, lines).lstrip("第 ") or (dated[1] or dated[2] if dated else "")
    owner = _field(owner_names, r"[^|:]{2,40}", lines) or _field(r"编制人?|編制|prepared by", r"[^|:]{2,40}", lines)
    title = _field(r"文件名[称稱]|doc(?:ument|\.)? (?:title|name)", VALUE, lines)
    if not title and GENRE.search(fold(titled := _field("title", VALUE, lines))):  # or else it is a signer's job
        title = titled
    return code[:60], (title or _title(lines, called) or called or stem)[:200], label.replace(" ", "")[:30], owner


def _title(lines: list[str], called: str) -> str:
    cells = (re.sub(f"(?<=[{HAN}]) (?=[{HAN}])", "", cell.strip()) for line in lines for cell in line.split("|"))
    short = [
        cell.strip("《》")
        for cell in cells
        if 2 < len(cell) <= (30 if CHINESE.search(cell) else 70) and not NOT_A_TITLE.search(cell)
    ]
    agreeing = [cell for cell in short if fold(cell) == fold(called)]
    titles = agreeing or [cell for cell in short if GENRE.search(fold(cell))]
    # A file named like a document is believed before a line that has nothing in common with that name.
    if GENRE.search(fold(called)):
        titles = [cell for cell in titles if fold(called) in fold(cell)]
    if not (titles or called):
        titles = list(filter(LESSER_GENRE.search, short))
    return next(iter(titles), "")
