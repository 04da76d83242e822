"""A .docx file's paragraphs as a reader sees them: numbered, with tables and text boxes, changes accepted."""

import io
import lzma
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _
from lxml import etree

from audits.common.errors import Refusal
from audits.documents.reading.numbering import Numbering, W, is_on, value
from audits.documents.reading.result import MAX_CHARACTERS, Paragraph, too_long
from audits.documents.reading.sections import opens_section
from audits.office import limits

MAX_XML_BYTES = 60 * limits.MB  # parsed, it takes about seven times as much memory
STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # a text box's second copy
UNSEEN = (FALLBACK, W + "moveFrom", W + "pPrChange", W + "rPrChange", W + "rt")
SIGNS = {W + "tab": " ", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
CONTENTS_ENTRY = re.compile(r"(?:[.·]{5}|…{2}|-{8})\s*\d{1,3}$")
INVISIBLE = re.compile("[\u200b-\u200f\ufeff\u00ad\ue000-\uf8ff]")
BROKEN = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, etree.LxmlError, KeyError, EOFError, OSError, ValueError)


def read_docx(data: bytes) -> tuple[list[Paragraph], list[Paragraph]]:
    """The paragraphs of the body, and those of the page headers and footers."""
    limits.check_zip(data)
    try:
        package = _Package(data)
        main = package.related("", "officeDocument")
        body = package.parse(main[0]).find(W + "body") if main else None
        if body is None:
            raise Refusal(_("The file is not a Word document or a PDF."))
        styles, lists, headers, footers = (
            [package.parse(name) for name in package.related(main[0], kind)]
            for kind in ("styles", "numbering", "header", "footer")
        )
    except (*BROKEN, RuntimeError) as error:  # RuntimeError: a part is encrypted, or packed in an unknown way
        raise limits.damaged() from error
    reader = _Reader(Numbering(next(iter(styles), None), next(iter(lists), None)))
    return list(reader.blocks(body)), [each for root in headers + footers for each in reader.blocks(root)]


class _Package:
    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.names = {name.replace("\\", "/").lower(): name for name in self.archive.namelist()}
        self.size = 0

    def parse(self, name: str) -> Any:
        stored = self.archive.getinfo(self.names[name])
        self.size += stored.file_size
        if self.size > MAX_XML_BYTES:
            raise too_long()
        xml = self.archive.read(stored).replace(STRICT, W[1:-1].encode())
        root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))
        etree.strip_elements(root, *UNSEEN)
        return root

    def related(self, source: str, kind: str) -> list[str]:
        folder, name = posixpath.split(source)
        index = posixpath.join(folder, "_rels", f"{name}.rels")
        links = self.parse(index) if index in self.names else []
        targets = [link.get("Target", "") for link in links if link.get("Type", "").endswith("/" + kind)]
        found = (posixpath.normpath(posixpath.join("/", folder, target))[1:].lower() for target in targets)
        return [name for name in dict.fromkeys(found) if name in self.names]


class _Reader:
    def __init__(self, numbering: Numbering) -> None:
        self.numbering = numbering
        self.characters = 0

    def blocks(self, parent: Any) -> Iterator[Paragraph]:
        for block in _nearest(parent, W + "p", W + "tbl"):
            if block.tag == W + "p":
                yield from self._paragraph(block)
            else:
                for row in _nearest(block, W + "tr"):
                    yield from _row([list(self.blocks(cell)) for cell in _nearest(row, W + "tc")])

    def _paragraph(self, paragraph: Any) -> Iterator[Paragraph]:
        properties = paragraph.find(W + "pPr")
        runs = [run for run in _nearest(paragraph, W + "r") if not is_on(run, f"rPr/{W}vanish")]
        texts = ["".join(map(_text, run)) for run in runs]
        text = INVISIBLE.sub("", "".join(texts))
        styles = list(self.numbering.styles_of(properties))
        label = "" if value(properties, f"rPr/{W}del") is not None else self.numbering.label(properties)
        self.characters += len(text) + len(label)
        if self.characters > MAX_CHARACTERS:
            raise too_long()
        in_contents = styles and re.fullmatch(r"(?i)toc \d", value(styles[0], "name") or "")
        if text.strip() and not in_contents:
            bold = any(is_on(style, f"rPr/{W}b") for style in styles) or all(
                is_on(run, f"rPr/{W}b") for run, words in zip(runs, texts, strict=True) if words.strip()
            )
            outline = self.numbering.outline(properties)
            for line in f"{label} {text.strip()}".split("\n"):
                if (line := " ".join(line.split())) and not CONTENTS_ENTRY.search(line[-40:]):
                    yield Paragraph(line, outline, bold)
        for box in _nearest(paragraph, W + "txbxContent") if paragraph.find(f".//{W}txbxContent") is not None else ():
            yield from self.blocks(box)


def _nearest(parent: Any, *tags: str) -> Iterator[Any]:
    """The outermost such elements, through whatever wraps them: links, content controls, tracked insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif len(child):
            yield from _nearest(child, *tags)


def _text(element: Any) -> str:
    if element.tag == W + "ruby":
        return "".join(element.itertext(W + "t"))
    return element.text or "" if element.tag == W + "t" else SIGNS.get(element.tag, "")


def _row(cells: list[list[Paragraph]]) -> Iterator[Paragraph]:
    """A row of data stays a row. One that only frames the page, or sets a heading beside its text, is plain text."""
    filled = [cell for cell in cells if cell]
    if not filled:
        return
    first = filled[0][0].text
    nested = any(each.text.startswith("|") for cell in filled for each in cell)
    if len(filled) == 2 and len(filled[0]) == 1 and re.fullmatch(r"\d{1,2}(?:\.\d{1,2})+\.?", first):
        yield from [Paragraph(f"{first} {filled[1][0].text}"), *filled[1][1:]]
    elif len(cells) == 1 or nested or (len(filled) <= 2 and any(opens_section(cell[0].text) for cell in filled)):
        yield from (each for cell in filled for each in cell)
    else:
        texts = (" ".join(each.text for each in cell).replace("|", "｜") for cell in cells)
        yield Paragraph(f"| {' | '.join(texts)} |")
