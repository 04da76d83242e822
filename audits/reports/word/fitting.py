"""Fits the tables and charts that we insert into a firm's template, whose styles and page are its own. No Django."""

from collections.abc import Mapping

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.part import XmlPart
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Twips

CELL_MARGINS = 220  # twentieths of a point, as all lengths here


def fit_inserted(document: Document, styles: Mapping[str, str]) -> None:
    """`styles` has our definition of each style that an inserted paragraph may name, by the id that it names."""
    room = _text_width(document)
    ids: dict[str, str] = {}
    for part in document.part.package.iter_parts():
        if not isinstance(part, XmlPart):
            continue
        uses = [use for use in part.element.iter(qn("w:pStyle")) if use.get(qn("w:val")) in styles]
        for table in dict.fromkeys(_own_table(use) for use in uses if use.get(qn("w:val")).endswith("Label")):
            _narrow_table(table, _room_for(table, room))
        for use in uses:
            key, paragraph = use.get(qn("w:val")), use.getparent().getparent()
            if key.endswith("Figure"):
                _narrow_chart(paragraph, _room_for(paragraph, room))
            if key not in ids:
                ids[key] = _style_id(document, key, styles[key])
            use.set(qn("w:val"), ids[key])


def _style_id(document: Document, key: str, definition: str) -> str:
    """Word, WPS and LibreOffice each give styles new ids on saving, but keep their names.

    A template that has a style of our name keeps its own look. Any other gets our style added.
    """
    ours = parse_xml(definition)
    name = ours.find(qn("w:name")).get(qn("w:val")).casefold()
    for style in document.styles:
        if style.type == WD_STYLE_TYPE.PARAGRAPH and (style.name or "").casefold() == name:
            return style.style_id
    ours.set(qn("w:styleId"), key)
    document.styles.element.append(ours)
    return key


def _text_width(document: Document) -> int | None:
    """Of the narrowest section that says how wide it is."""
    widths = [
        section.page_width - (section.left_margin or 0) - (section.right_margin or 0)
        for section in document.sections
        if section.page_width
    ]
    return min(widths) // Twips(1) if widths else None


def _own_table(element: BaseOxmlElement) -> BaseOxmlElement:
    return next(element.iterancestors(qn("w:tbl")))


def _room_for(element: BaseOxmlElement, text_width: int | None) -> int | None:
    """The width of the cell that it stands in, or else that of the page's text."""
    cell = next(element.iterancestors(qn("w:tc")), None)
    width = None if cell is None else cell.find(f"{qn('w:tcPr')}/{qn('w:tcW')}")
    if width is not None and width.get(qn("w:type")) == "dxa" and width.get(qn("w:w"), "").isdecimal():
        return int(width.get(qn("w:w"))) - CELL_MARGINS
    return text_width


def _narrow_table(table: BaseOxmlElement, room: int | None) -> None:
    widths = list(table.iter(qn("w:tblW"), qn("w:gridCol"), qn("w:tcW")))
    whole = int(widths[0].get(qn("w:w")))
    if room and 0 < room < whole:
        for width in widths:
            width.set(qn("w:w"), str(int(width.get(qn("w:w"))) * room // whole))


def _narrow_chart(paragraph: BaseOxmlElement, room: int | None) -> None:
    for size in paragraph.iter(qn("wp:extent"), qn("a:ext")):
        width, height = int(size.get("cx")), int(size.get("cy"))
        if room and 0 < Twips(room) < width:
            size.set("cx", str(int(Twips(room))))
            size.set("cy", str(height * Twips(room) // width))
