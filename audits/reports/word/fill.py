"""Fills a Word template. Run as a script, without Django, by `templates`, which limits its time and memory.

Reads a pickle of (template, keys, contexts, pictures), and writes one of the files or of (cause, detail, place).
"""

import io
import pickle
import re
import sys
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docxtpl import DocxTemplate
from jinja2 import StrictUndefined, TemplateSyntaxError, UndefinedError, meta, nodes
from jinja2.exceptions import SecurityError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from lxml import etree
from markupsafe import Markup, escape

MAX_CHARACTERS = 50_000_000
FILTERS = ["default", "d", "first", "last", "join", "length", "count", "lower", "upper", "replace", "trim", "truncate"]
FILTERS += ["map", "list", "select", "selectattr", "rejectattr", "sort", "reverse", "unique", "int", "string", "sum"]
LOOP = {"index", "index0", "revindex", "first", "last", "length"}
FORBIDDEN: tuple[type[nodes.Node], ...] = (
    nodes.Extends,
    nodes.Include,
    nodes.Import,
    nodes.FromImport,
    nodes.Macro,
    nodes.EvalContextModifier,
)
# Word refuses a file in which one of these lies in the wrong parent.
MISPLACED = etree.XPath(
    "//w:tr[not(parent::w:tbl or parent::w:sdtContent)] | //w:tc[not(parent::w:tr or parent::w:sdtContent)]"
    " | //w:t/* | //w:p/w:p | //w:p/w:tbl | //w:r/w:r | //w:tbl/w:p | //w:tr/w:p"
    " | (//w:body | //w:tc | //w:tr | //w:tbl | //w:p | //w:hdr | //w:ftr)/text()[normalize-space()]",
    namespaces={"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"},
)


class Broken(Exception):
    pass


class Environment(ImmutableSandboxedEnvironment):
    def __init__(self, keys: set[str]) -> None:
        super().__init__(autoescape=True, undefined=StrictUndefined, finalize=self._written)
        self.globals = {"range": self.globals["range"]}
        self.filters = {name: self.filters[name] for name in FILTERS}
        self.keys = keys
        self.compiled: dict[str, Any] = {}
        self.has_placeholders = False

    def getattr(self, obj: Any, attribute: str) -> Any:
        """A key may be called `items` or `values`; and text has no methods."""
        if isinstance(obj, dict | str | list | int):
            known = isinstance(obj, dict) and attribute in obj
            return obj[attribute] if known else self.undefined(name=attribute)  # type: ignore[call-overload, index]
        return super().getattr(obj, attribute)

    def is_safe_callable(self, obj: Any) -> bool:
        return obj is self.globals["range"]

    def from_string(self, source: Any, *_args: Any, **_options: Any) -> Any:
        if source not in self.compiled:
            if wide := re.search("｛[｛％%].*", _text(source)):
                raise Broken("wide", "", wide[0])
            tree = self.parse(source)
            if forbidden := next(tree.find_all(FORBIDDEN), None):
                raise SecurityError(type(forbidden).__name__.lower())
            # A mistake in a branch that the trial records do not take would otherwise show only at an approval.
            used = meta.find_undeclared_variables(tree) | {each.attr for each in tree.find_all(nodes.Getattr)}
            if unknown := used - self.keys - LOOP:
                raise Broken("unknown", ", ".join(sorted(unknown))[:200], "")
            self.has_placeholders |= tree.find(nodes.Name) is not None
            self.compiled[source] = super().from_string(tree)
        return self.compiled[source]

    @staticmethod
    def _written(value: Any) -> Markup:
        if isinstance(value, list | dict):
            raise Broken("failed", "a list needs a for loop", "")
        # docxtpl would turn "{_{" in a user's text into "{{".
        return Markup(str(escape(value)).replace("_", "&#95;"))


class Template(DocxTemplate):  # type: ignore[misc, unused-ignore]
    def render_xml_part(self, source: str, part: Any, context: Any, environment: Any = None) -> str:
        xml = super().render_xml_part(source, part, context, environment)
        if len(xml) > MAX_CHARACTERS:
            raise Broken("memory", "", "")
        tree = etree.fromstring(xml.encode())  # docxtpl itself would drop what it cannot parse, without a word
        if MISPLACED(tree):
            raise Broken("structure", "", "")
        for cell in tree.iter("{*}tc"):
            if not cell[-1:] or not cell[-1].tag.endswith(("}p", "}sdt")):  # Word wants a paragraph last
                etree.SubElement(cell, cell.tag.removesuffix("tc") + "p")
        return etree.tostring(tree, encoding="unicode")

    def render_properties(self, context: Any, environment: Any = None) -> None:
        self.docx.core_properties.title = context["title"][:255]

    def add_pictures(self, media: dict[str, bytes]) -> None:
        package = self.docx.part.package
        for part in list(package.iter_parts()):
            for blip in part.element.iter("{*}blip") if hasattr(part, "element") else ():
                for attribute, name in blip.items():
                    if name in media and name not in part.rels:
                        image = package.get_or_add_image_part(io.BytesIO(media[name]))
                        blip.set(attribute, part.relate_to(image, RELATIONSHIP_TYPE.IMAGE))


def _text(xml: str) -> str:
    return re.sub("<[^>]*>", "", xml)


def fill(source: bytes, context: dict[str, Any], media: dict[str, bytes], environment: Environment) -> bytes:
    template = Template(io.BytesIO(source))
    try:
        template.init_docx()
    except Exception as error:  # a damaged file can fail in any of the libraries below
        raise Broken("damaged", "", "") from error
    try:
        template.render(context, environment, autoescape=True)
    except TemplateSyntaxError as error:
        lines = (error.source or "").split("\n")[error.lineno - 1 :][:1]
        raise Broken("syntax", error.message, _text("".join(lines))) from error
    except UndefinedError as error:
        raise Broken("unknown", (re.findall("'([^']*)'", str(error)) or [str(error)])[-1], "") from error
    except SecurityError as error:
        raise Broken("forbidden", str(error)[:100], "") from error
    except etree.XMLSyntaxError as error:
        raise Broken("structure", "", "") from error
    except (ArithmeticError, TypeError, ValueError, LookupError, RuntimeError) as error:
        raise Broken("failed", str(error)[:100], "") from error
    if not environment.has_placeholders:
        raise Broken("static", "", "")
    template.add_pictures(media)
    out = io.BytesIO()
    template.save(out)
    return out.getvalue()


def main() -> None:
    source, keys, contexts, media = pickle.load(sys.stdin.buffer)
    environment = Environment(keys)
    result: Any
    try:
        result = [fill(source, context, media, environment) for context in contexts]
    except Broken as broken:
        result = broken.args
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    main()
