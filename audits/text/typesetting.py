"""Telling a change of words from a change of typesetting."""

from audits.text.characters import without_spaces

# Only typesetting is levelled, not all that `fold` levels. Case and superscripts stay:
# mg is not Mg, and 10² is not 102.
FULL_WIDTH_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
PLAIN_PUNCTUATION = str.maketrans("“”‘’‐‑–—−。", "\"\"''-----.", "\u00ad\u200b")
TYPESETTING = FULL_WIDTH_TO_ASCII | PLAIN_PUNCTUATION


def wording(text: str) -> str:
    """Equal for two printings of the same words."""
    return without_spaces(text.translate(TYPESETTING))
