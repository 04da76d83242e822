class OfficeError(ValueError):
    """A file or a value cannot be used. The message is one translated line that names the cause."""


def quoted(value: object) -> str:
    """A user's value, short enough and flat enough for a one-line message."""
    text = " ".join(str(value).split())
    return text if len(text) <= 40 else text[:39] + "…"
