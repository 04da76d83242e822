"""Word saves characters of the Symbol and Wingdings fonts as private-use codes, U+F000 plus the font's own code."""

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
    return text.translate(SYMBOL if "symbol" in name else DINGBATS if "dings" in name else {})
