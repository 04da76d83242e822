"""What the tags of a firm's template may do, and what is wrong with those that cannot work. No Django here."""

import re
import traceback
from collections.abc import Iterator
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError, Undefined, UndefinedError, meta, nodes
from jinja2.exceptions import SecurityError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer
from markupsafe import Markup, escape

FILTERS = ["default", "d", "first", "last", "join", "length", "count", "lower", "upper", "replace", "trim", "truncate"]
FILTERS += ["map", "list", "select", "selectattr", "rejectattr", "sort", "reverse", "unique", "int", "string", "sum"]
NARROWING_FILTERS = ("select", "selectattr", "rejectattr")
LOOP_ATTRIBUTES = {"index", "index0", "revindex", "first", "last", "length"}
FORBIDDEN: tuple[type[nodes.Node], ...] = (
    nodes.Extends,
    nodes.Include,
    nodes.Import,
    nodes.FromImport,
    nodes.Macro,
    nodes.EvalContextModifier,
)
FULL_WIDTH_TAG = re.compile("｛[｛％%].*")
ENDING_OF_A_TAG = re.compile(r"[}｝]\s?[}｝]|[%％][}｝]")
IN_SINGLE_BRACES = re.compile(r"[{｛]\s*(?:\w+\.)?(\w+)\s*[}｝]")


class TemplateFault(Exception):
    """`cause` is a key of the messages in `templates`, `names` fills its blank, and `near` is the paragraph's text."""

    def __init__(self, cause: str, names: str = "", near: str = "") -> None:
        super().__init__(cause, names, near)


class TagEnvironment(ImmutableSandboxedEnvironment):
    """`keys` are the form's placeholders."""

    def __init__(self, keys: set[str]) -> None:
        super().__init__(autoescape=True, undefined=StrictUndefined, finalize=_written)
        self.globals = {"range": self.globals["range"]}
        self.filters = {name: self.filters[name] for name in FILTERS}
        self.keys = keys
        self.compiled: dict[str, Template] = {}
        self.source = ""  # of the part of the document that is being filled
        self.has_placeholders = False

    def getattr(self, obj: object, attribute: str) -> object:
        """A key may be called `items` or `values`; and text has no methods."""
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        if isinstance(obj, dict | str | list | int):
            return self.undefined(name=attribute)
        return super().getattr(obj, attribute)

    def is_safe_callable(self, obj: object) -> bool:
        return obj is self.globals["range"]

    def from_string(self, source: Any, *args: Any, **kwargs: Any) -> Template:
        self.source = source
        if source not in self.compiled:
            self.compiled[source] = super().from_string(self.checked_tree(source))
        return self.compiled[source]

    def checked_tree(self, source: str) -> nodes.Template:
        if wide := FULL_WIDTH_TAG.search(_without_xml(source)):
            raise TemplateFault("wide", near=wide[0])
        tree = self.parse(source)
        for node in tree.find_all(FORBIDDEN):
            raise TemplateFault("forbidden", near=self._text_at(node.lineno))
        for used_filter in tree.find_all(nodes.Filter):
            if used_filter.name not in self.filters:
                raise TemplateFault("filter", used_filter.name[:50], self._text_at(used_filter.lineno))
        used = meta.find_undeclared_variables(tree) | {each.attr for each in tree.find_all(nodes.Getattr)}
        if unknown := used - self.keys - LOOP_ATTRIBUTES:
            raise TemplateFault("unknown", ", ".join(sorted(unknown))[:200])
        self.has_placeholders |= tree.find(nodes.Name) is not None
        return tree

    def fault_from(self, error: Exception) -> TemplateFault:
        """In the product's words, since Jinja's and Python's are English only."""
        if isinstance(error, TemplateSyntaxError):
            if "end of template" in str(error.message).lower():
                return TemplateFault("unclosed")
            return TemplateFault("syntax", near=self._text_at(error.lineno))
        lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == "<template>"]
        near = self._text_at(lines[-1]) if lines and lines[-1] else ""
        if isinstance(error, TemplateFault):
            cause, named, own_place = error.args
            return TemplateFault(cause, named, own_place or near)
        if isinstance(error, UndefinedError) and (names := re.findall("'([^']*)'", str(error))):
            return TemplateFault("unknown", names[-1], near)
        if isinstance(error, SecurityError):
            return TemplateFault("forbidden", near=near)
        return TemplateFault("zero" if isinstance(error, ZeroDivisionError) else "failed", near=near)

    def _text_at(self, line: int) -> str:
        """docxtpl gives each paragraph a line of its own."""
        return _without_xml("".join(self.source.split("\n")[line - 1 : line]))


class TrialEnvironment(TagEnvironment):
    """For an upload. It takes every branch, so that a mistake in a rare one does not wait for an approval to show."""

    def checked_tree(self, source: str) -> nodes.Template:
        tree = super().checked_tree(source)
        for text in _plain_texts(tree):
            # docxtpl's `{_{` and Jinja's `raw` print a whole tag on purpose.
            if any(opening in text for opening in ("{{", "{%", "{_{", "{_%")):
                continue
            if ENDING_OF_A_TAG.search(text) or self.keys.intersection(IN_SINGLE_BRACES.findall(text)):
                raise TemplateFault("syntax", near=text)
        self.filters["first_of_all"] = _first_of_all
        trial = _EveryBranch().visit(tree)
        trial.set_environment(self)
        return trial

    def getitem(self, obj: Any, argument: Any) -> Any:
        """A branch may ask for the fifth item, where the trial record has two."""
        if isinstance(obj, list) and isinstance(argument, int) and obj:
            return obj[0]
        return super().getitem(obj, argument)


class _EveryBranch(NodeTransformer):
    def visit_If(self, node: nodes.If) -> list[nodes.Node]:
        self.generic_visit(node)
        asked = nodes.If(node.test, [], [], [], lineno=node.lineno)
        return [asked, *node.body, *node.elif_, *node.else_]

    def visit_CondExpr(self, node: nodes.CondExpr) -> nodes.Node:
        self.generic_visit(node)
        others = [node.test, node.expr2] if node.expr2 else [node.test]
        return nodes.Filter(node.expr1, "first_of_all", others, [], None, None, lineno=node.lineno)

    def visit_For(self, node: nodes.For) -> list[nodes.Node]:
        self.generic_visit(node)
        while isinstance(node.iter, nodes.Filter) and node.iter.name in NARROWING_FILTERS and node.iter.node:
            node.iter = node.iter.node
        if node.test:
            node.body.insert(0, nodes.If(node.test, [], [], [], lineno=node.lineno))
        otherwise, node.test, node.else_ = node.else_, None, []
        return [node, *otherwise]


def _first_of_all(*values: object) -> object:
    for value in values:
        if isinstance(value, Undefined):
            str(value)  # raises, with the name
    return values[0]


def _plain_texts(tree: nodes.Template) -> Iterator[str]:
    """What the template prints as it stands, paragraph by paragraph."""
    for data in tree.find_all(nodes.TemplateData):
        yield from map(_without_xml, data.data.split("\n"))


def _written(value: object) -> Markup:
    if isinstance(value, list | dict):
        raise TemplateFault("list")
    # docxtpl would turn "{_{" in a user's text into "{{".
    return Markup(str(escape(value)).replace("_", "&#95;"))


def _without_xml(xml: str) -> str:
    return re.sub("<[^>]*>", "", xml)
