"""A spreadsheet runs a CSV cell that looks like a formula; a leading apostrophe keeps it text."""

import re

# Apostrophes that the text already had count too, so that `restore` undoes `defuse` exactly.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def defuse(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def restore(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
