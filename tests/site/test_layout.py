"""The rules of the layout that import-linter cannot see."""

import re
from graphlib import TopologicalSorter

import grimp
from django.urls import get_resolver

from audits.common.rooms import rooms
from tests.support import ROOT

LONGEST_TEMPLATE_LINE = 160
TEMPLATES = [path for path in (ROOT / "templates").rglob("*") if path.is_file()]


def test_no_module_imports_itself_by_way_of_others():
    graph = grimp.build_graph("audits", "ems", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)  # a circle raises, and is named


def test_a_room_names_no_template_static_file_or_address_of_a_room_above_it():
    top_down = [room.name.rpartition(".")[2] for room in rooms()]
    assert {"gaps", "campaigns"} <= set(top_down) & set(get_resolver().namespace_dict)
    upward = []
    for room in top_down:
        above = "|".join(top_down[: top_down.index(room)]) or "nothing"
        folders = [ROOT / top / room for top in ("audits", "templates", "static")]
        files = [
            path for folder in folders for path in folder.rglob("*") if path.suffix in (".py", ".html", ".jinja", ".js")
        ]
        for path in files + (list((ROOT / "templates").glob("*.html")) if room == "common" else []):
            named = re.findall(rf"""["'](?:\.\./)?((?:{above})(?::\w+|/[\w/-]+\.\w+))["']""", path.read_text("utf-8"))
            upward += [f"{path.relative_to(ROOT)}: {name}" for name in named]
    assert upward == []


def test_no_template_line_is_too_long_to_read():
    too_long = [
        f"{path.relative_to(ROOT)}:{number}"
        for path in TEMPLATES
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
        if len(line) > LONGEST_TEMPLATE_LINE
    ]
    assert too_long == []
