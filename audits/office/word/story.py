"""Building Word's XML from text of another format, so that `paragraphs.py` reads every format by the same rules."""

import re

from lxml import etree

from audits.office.word.elements import Element, W

DEEPEST_TABLE = 10
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Story:
    """Word's name for one flow of text: the body, a page header or a text box.

    A `depth` is the number of tables that a paragraph stands in.
    """

    def __init__(self) -> None:
        self.root = etree.Element(W + "txbxContent")
        self.open_rows: dict[int, Element] = {}  # by depth
        self.open_cells: dict[int, Element] = {}
        self.pieces: list[str] = []  # of the paragraph that is being written
        self.is_bold = True
        self.text_boxes: list[Story] = []

    def write(self, text: str, *, bold: bool = False) -> None:
        self.pieces.append(text)
        if text.strip() and not bold:
            self.is_bold = False

    def drop_paragraph(self) -> None:
        self.pieces, self.is_bold, self.text_boxes = [], True, []

    def end_paragraph(self, depth: int, outline: int | None = None) -> None:
        # RTF writes a rare character as the two halves that it has in UTF-16.
        text = "".join(self.pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if text.strip() or self.text_boxes:
            paragraph = etree.SubElement(self._container(depth), W + "p")
            if outline is not None:
                properties = etree.SubElement(paragraph, W + "pPr")
                etree.SubElement(properties, W + "outlineLvl", {W + "val": str(outline)})
            run = etree.SubElement(paragraph, W + "r")
            if self.is_bold:
                etree.SubElement(etree.SubElement(run, W + "rPr"), W + "b")
            etree.SubElement(run, W + "t").text = NOT_IN_XML.sub("", text)
            run.extend(box.root for box in self.text_boxes)
        self.drop_paragraph()

    def end_cell(self, depth: int) -> None:
        self.end_paragraph(depth)
        self._container(depth)  # an empty cell still takes its place in the row
        self.open_cells.pop(depth, None)

    def end_row(self, depth: int) -> None:
        self.open_cells.pop(depth, None)
        self.open_rows.pop(depth, None)

    def _container(self, depth: int) -> Element:
        """The cell that is open at this depth. Each row is made a table of its own, which reads the same."""
        if depth <= 0:
            return self.root
        if depth > DEEPEST_TABLE:
            return self._container(DEEPEST_TABLE)
        if depth not in self.open_rows:
            table = etree.SubElement(self._container(depth - 1), W + "tbl")
            self.open_rows[depth] = etree.SubElement(table, W + "tr")
        if depth not in self.open_cells:
            self.open_cells[depth] = etree.SubElement(self.open_rows[depth], W + "tc")
        return self.open_cells[depth]
