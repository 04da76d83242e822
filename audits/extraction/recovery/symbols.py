"""Characters that are saved as something else: as private-use codes, or as short rules."""

from ..page import Box, PdfPage, TextSpan

# Word saves the Symbol and Wingdings fonts at U+F000 plus the font's own code.
SYMBOL = dict(
    zip(
        [*range(0xF020, 0xF07F), *range(0xF0A1, 0xF0F0), *range(0xF0F1, 0xF0FF)],
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
        "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪"
        "〉∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
        strict=True,
    )
) | dict(zip(range(0xF8E5, 0xF8FF), "‾⏐—®©™⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", strict=True))  # Adobe's own private codes
DINGBATS = (
    dict.fromkeys(range(0xF021, 0xF100), "•")
    | dict(zip(range(0xF081, 0xF08B), "①②③④⑤⑥⑦⑧⑨⑩", strict=True))
    | {0xF000 + code: char for code, char in zip(b" \x6f\xa8\xdf\xe0\xe8\xfb\xfc\xfd\xfe", " □□←→→✗✓☒☑", strict=True)}
)


def spell_symbols(text: str, font: str) -> str:
    name = font.lower()
    if "symbol" in name:
        return text.translate(SYMBOL)
    if "dings" in name:
        return text.translate(DINGBATS)
    return text


def spell_dashes(page: PdfPage) -> None:
    """Typesetters that garble fonts also draw the dash of "GB 8978—1996" as a rule."""
    for rule in [rule for rule in page.rules if rule.y1 - rule.y0 < 1.5 and 3 < rule.x1 - rule.x0 < 30]:
        near = [span for span in page.spans if abs(span.baseline - 0.35 * span.size - rule.y0) < 0.9 * span.size]
        overlaps = any(min(span.x1, rule.x1) - max(span.x0, rule.x0) > span.size / 3 for span in near)
        beside = next((span for span in near if _adjoins(rule, span)), None)
        if beside and not overlaps:  # nor is it a fraction's bar or an underline
            dash = "—" * round((rule.x1 - rule.x0) / beside.size - 0.15) or "-"
            bearing = 0.25 * beside.size
            page.spans.append(
                TextSpan(dash, rule.x0 - bearing, rule.x1 + bearing, beside.baseline, beside.size, beside.font)
            )
            page.rules.remove(rule)


def _adjoins(rule: Box, span: TextSpan) -> bool:
    gap = max(span.x0 - rule.x1, rule.x0 - span.x1)
    return gap < 0.6 * span.size and 0.15 < (span.baseline - rule.y0) / span.size < 0.55
