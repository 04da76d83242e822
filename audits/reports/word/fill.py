"""Fills a Word template. Run as a script, without Django, by `templates`, which limits its time and memory.

Reads a pickled dictionary with the fields of `FillingOrder`. Writes a pickle of the files, or of a fault's arguments.
"""

import io
import pickle
import sys
from dataclasses import dataclass
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.part import XmlPart
from docxtpl import DocxTemplate
from jinja2 import TemplateError
from lxml import etree

from audits.reports.word.fitting import fit_inserted
from audits.reports.word.tags import TagEnvironment, TemplateFault, TrialEnvironment

MAX_CHARACTERS = 50_000_000
# Word refuses a file in which one of these lies in the wrong parent.
MISPLACED = etree.XPath(
    "//w:tr[not(parent::w:tbl or parent::w:sdtContent)] | //w:tc[not(parent::w:tr or parent::w:sdtContent)]"
    " | //w:t/* | //w:p/w:p | //w:p/w:tbl | //w:r/w:r | //w:tbl/w:p | //w:tr/w:p"
    " | (//w:body | //w:tc | //w:tr | //w:tbl | //w:p | //w:hdr | //w:ftr)/text()[normalize-space()]",
    namespaces={"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"},
)
Context = dict[str, Any]  # text, or lists of more contexts, by placeholder


@dataclass(frozen=True)
class FillingOrder:
    template: bytes
    keys: set[str]
    contexts: list[Context]  # one for each file
    trial: Context | None  # one more, to fill with every branch taken
    pictures: dict[str, bytes]
    styles: dict[str, str]


class CheckedDocx(DocxTemplate):  # type: ignore[misc, unused-ignore]
    def render_xml_part(self, source: str, part: XmlPart, context: Context, environment: TagEnvironment) -> str:
        xml = super().render_xml_part(source, part, context, environment)
        if len(xml) > MAX_CHARACTERS:
            raise TemplateFault("memory")
        tree = etree.fromstring(xml.encode())  # docxtpl itself would drop what it cannot parse, without a word
        if MISPLACED(tree):
            raise TemplateFault("structure")
        for cell in tree.iter("{*}tc"):
            ends_with_paragraph = len(cell) > 0 and cell[-1].tag.endswith(("}p", "}sdt"))
            if not ends_with_paragraph:  # Word insists on one
                etree.SubElement(cell, cell.tag.removesuffix("tc") + "p")
        return etree.tostring(tree, encoding="unicode")

    def render_properties(self, context: Context, environment: TagEnvironment) -> None:
        self.docx.core_properties.title = context["title"][:255]

    def add_pictures(self, pictures: dict[str, bytes]) -> None:
        package = self.docx.part.package
        for part in [each for each in package.iter_parts() if isinstance(each, XmlPart)]:
            for blip in part.element.iter("{*}blip"):
                for attribute, name in blip.items():
                    if name in pictures and name not in part.rels:
                        image = package.get_or_add_image_part(io.BytesIO(pictures[name]))
                        blip.set(attribute, part.relate_to(image, RELATIONSHIP_TYPE.IMAGE))


def fill(order: FillingOrder, context: Context, environment: TagEnvironment) -> bytes:
    document = CheckedDocx(io.BytesIO(order.template))
    try:
        document.init_docx()
    except Exception as error:  # a damaged file can fail in any of the libraries below
        raise TemplateFault("damaged") from error
    try:
        document.render(context, environment, autoescape=True)
    except etree.XMLSyntaxError as error:
        raise TemplateFault("structure") from error
    except (TemplateFault, TemplateError, ArithmeticError, TypeError, ValueError, LookupError, RuntimeError) as error:
        raise environment.fault_from(error) from error
    if not environment.has_placeholders:
        raise TemplateFault("static")
    document.add_pictures(order.pictures)
    fit_inserted(document.docx, order.styles)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def main() -> None:
    order = FillingOrder(**pickle.load(sys.stdin.buffer))
    environment = TagEnvironment(order.keys)
    result: list[bytes] | tuple[str, ...]
    try:
        if order.trial:
            fill(order, order.trial, TrialEnvironment(order.keys))
        result = [fill(order, context, environment) for context in order.contexts]
    except TemplateFault as fault:
        result = fault.args
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    main()
