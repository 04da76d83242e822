"""Update each room's Chinese catalog from its code and templates, list what is untranslated, and compile.

python scripts/translations.py [ROOM...]
"""

import io
import re
import sys
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parent.parent
KEYWORDS = DEFAULT_KEYWORDS | {
    "gettext_lazy": None,
    "gettext_noop": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}


def rooms() -> list[Path]:
    return [ROOT / "ems", *sorted(path.parent for path in ROOT.glob("audits/*/__init__.py"))]


def catalog_path(room: Path) -> Path:
    return room / "locale/zh_Hans/LC_MESSAGES/django.po"


def read_catalog(room: Path) -> Catalog:
    path = catalog_path(room)
    return read_po(io.BytesIO(path.read_bytes() if path.exists() else b""))


def templates_of(room: Path) -> list[Path]:
    """Those at the top of templates/ count as common's, and the backups' as the site's."""
    templates = ROOT / "templates"
    folders = ["ems", "backups"] if room.name == "ems" else [room.name]
    found = [path for folder in folders for path in (templates / folder).rglob("*.html")]
    return [*found, *templates.glob("*.html")] if room.name == "common" else found


def messages_in(room: Path) -> list[tuple[str | tuple[str, ...], str | None]]:
    """Each message of the room's source, with its context."""
    from django.utils.translation.template import templatize

    sources = [path.read_text("utf-8") for path in sorted(room.rglob("*.py"))]
    for path in sorted(templates_of(room)):
        sources.append(re.sub(r"(?m)^\s+", "", templatize(path.read_text("utf-8"))))
    found = (extract("python", io.BytesIO(source.encode()), KEYWORDS) for source in sources)
    return list(dict.fromkeys((message, context) for each in found for _, message, _, context in each))


def update(room: Path) -> list[str]:
    """Rewrite the catalog, reusing what any room has translated. Return the messages left untranslated."""
    catalogs = [read_catalog(other) for other in [*rooms(), room]]
    known = {(entry.id, entry.context): entry.string for each in catalogs for entry in each if any(entry.string)}
    catalog = Catalog(locale="zh_Hans", fuzzy=False)
    for message, context in messages_in(room):
        catalog.add(message, known.get((message, context), ""), context=context).flags.clear()
    if len(catalog):
        body = io.BytesIO()
        write_po(body, catalog, width=0, omit_header=True, sort_output=True)
        header = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n"Language: zh_Hans\\n"\n\n'
        catalog_path(room).parent.mkdir(parents=True, exist_ok=True)
        catalog_path(room).write_bytes(header.encode() + body.getvalue().rstrip() + b"\n")
    return [str(entry.id) for entry in catalog if entry.id and not any(entry.string)]


def compile_catalog(room: Path) -> None:
    if catalog_path(room).exists():
        with catalog_path(room).with_suffix(".mo").open("wb") as file:
            write_mo(file, read_catalog(room))


if __name__ == "__main__":
    for room in rooms():
        if room.name in sys.argv[1:] or not sys.argv[1:]:
            for message in update(room):
                print(f"{room.name}: {message}")
            compile_catalog(room)
