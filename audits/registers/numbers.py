"""How the registers store and write numbers."""

DECIMAL_PLACES = 6
LARGEST = 10**12


def format_number(value: float | None) -> str:
    """The number without trailing zeros or an exponent. None gives an empty text."""
    if value is None:
        return ""
    return f"{value:.{DECIMAL_PLACES}f}".rstrip("0").rstrip(".")
