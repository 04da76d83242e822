"""Reads settings as people type them. No error repeats a value that could hold a secret."""

import os
import re
from pathlib import Path
from urllib.parse import SplitResult, quote, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

LINE = re.compile(r"(?:export +|set +)?(?P<name>[A-Za-z0-9_]+)\s*=\s*(?P<value>.*)")
COMMENT = re.compile(r"\s+#(\s.*)?$")  # only a # that stands alone: passwords and folder names have them too
QUOTED = re.compile(r"""(?P<opening>["'“‘])(?P<text>.*?)["'”’](\s+#.*)?""")
URL_WITH_PASSWORD = re.compile(
    r"(?P<scheme>[\w+]+)://(?P<user>[^:/]*):(?P<password>.*?)@(?P<rest>[^@/?#]*(/[^@?#]*)?(\?\w+=.*)?)"
)


def load_file(path: Path) -> None:
    """Add the file's settings to the environment, except those that it already has."""
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except FileNotFoundError:
        return
    except UnicodeDecodeError:
        raise ImproperlyConfigured(f"{path} must be saved with the encoding UTF-8") from None
    values = {}
    for line_number, line in enumerate(map(str.strip, lines), start=1):
        if not line or line.startswith("#"):
            continue
        if not (found := LINE.fullmatch(line)):
            raise ImproperlyConfigured(f"line {line_number} of {path} must be like NAME=value, or start with #")
        values[found["name"]] = _value(found["value"])
    for name, value in values.items():
        os.environ.setdefault(name, value)


def _value(typed: str) -> str:
    quoted = QUOTED.fullmatch(typed)
    if not quoted:
        return COMMENT.sub("", typed)
    every_backslash_is_doubled = "\\" not in quoted["text"].replace("\\\\", "")
    if quoted["opening"] == '"' and every_backslash_is_doubled:  # as a programmer writes a path
        return quoted["text"].replace("\\\\", "\\")
    return quoted["text"]


def text(name: str, default: str = "") -> str:
    return os.environ.get(name) or default


def required(name: str) -> str:
    if not text(name):
        raise ImproperlyConfigured(f"{name} must be set too")
    return text(name)


def flag(name: str) -> bool:
    return text(name).lower() in ("1", "true", "on", "ok", "y", "yes")


def number(name: str, default: int) -> int:
    digits = text(name).strip() or str(default)
    if not digits.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, not {digits!r}")
    return int(digits)


def url(name: str, *, schemes: tuple[str, ...], example: str) -> SplitResult:
    """The user and password may be typed as they are, or with %-escapes. In the result they are escaped."""
    typed = text(name).strip()
    if found := URL_WITH_PASSWORD.fullmatch(typed):
        user, password = (quote(unquote(found[part]), safe="") for part in ("user", "password"))
        typed = f"{found['scheme']}://{user}:{password}@{found['rest']}"
    mistake = ImproperlyConfigured(f"{name} must be like {example}")
    try:
        parts = urlsplit(typed)
        if "," not in parts.netloc:  # PostgreSQL takes a list of hosts
            parts.port  # noqa: B018  (raises unless it is a number)
    except ValueError:
        raise mistake from None  # the ValueError quotes the text, which may be a misplaced password
    if parts.scheme not in schemes:
        raise mistake
    return parts
