"""Small standards, and the ways in which copies of them get spoilt."""

import re
from collections import defaultdict

import cv2
import numpy as np
import pymupdf

CHINESE = [
    ("1", "范围", "本文件规定了车间废水的收集与处理要求。"),
    ("2", "一般要求", ""),
    ("2.1", "收集", "废水应分类收集，管道每30天检查一次。"),
    ("2.2", "贮存", "贮存池的容积不得小于150立方米。"),
    ("3", "记录", "运行记录应至少保存5年，并由专人管理。"),
]
ENGLISH = [
    ("1", "Scope", "This document covers the collection of waste water on site."),
    ("2", "General duties", ""),
    ("2.1", "Collection", "Pipes shall be inspected every 30 days by a trained person."),
    ("2.2", "Storage", "Each tank shall hold at least 150 cubic metres."),
    ("3", "Records", "Operating records shall be kept for five years."),
]
SPANISH = [
    ("1", "Objeto", "Esta guía describe la recogida del agua en la instalación."),
    ("2", "Revisión", "Las tuberías se revisarán cada año según el diseño."),
    ("3", "Registros", "La dirección conservará la información más reciente."),
]
FONT_NAMES = {"NimbusRoman-Regular": "Times-Roman", "StandardSymbolsPS": "Symbol"}  # as drawn, and as embedded
WIDTH, HEIGHT = 595, 842
LEFT, TOP, LEADING, SIZE = 70, 120, 22, 11


def write(page, x, y, text, size=SIZE, **style):
    """Latin in a serif font and the rest in a Chinese one, both embedded."""
    writer = pymupdf.TextWriter(page.rect)
    for run in re.findall("[ -ɏ]+|[^ -ɏ]+", text):
        x = writer.append((x, y), run, pymupdf.Font("tiro" if run < "ɐ" else "cjk"), size)[1].x
    writer.write_text(page, **style)
    return x


def typeset(clauses, document=None, numbers=True):
    document = pymupdf.open() if document is None else document
    page = document.new_page(width=WIDTH, height=HEIGHT)
    y = TOP
    for number, title, body in clauses:
        if numbers or "." not in number:
            write(page, LEFT, y, number)
        else:
            stamp = pymupdf.open().new_page(width=18, height=12)
            write(stamp, 0, 10, number)
            page.insert_image((LEFT, y - 10, LEFT + 18, y + 2), pixmap=stamp.get_pixmap(dpi=300))
        write(page, LEFT + 11 + 5 * len(number), y, title)
        y += LEADING
        if body:
            write(page, LEFT + 22, y, body)
            y += LEADING
    return document


def photograph(page, degrees=0.0, quarters=0, noise=0):
    pixmap = page.get_pixmap(dpi=170)
    picture = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, 3)
    turn = cv2.getRotationMatrix2D((pixmap.width / 2, pixmap.height / 2), degrees, 1)
    picture = cv2.warpAffine(picture, turn, (pixmap.width, pixmap.height), borderValue=(255, 255, 255))
    if noise:
        shadow = np.linspace(0.65, 0.95, pixmap.width)[None, :, None]
        grain = np.random.default_rng(1).normal(0, noise, (*picture.shape[:2], 1))
        picture = (picture * shadow + grain).clip(0, 255).astype(np.uint8)
    return cv2.imencode(".jpg", np.rot90(picture, quarters)[..., ::-1])[1].tobytes()


def scanned(source, document=None, **faults):
    document = pymupdf.open() if document is None else document
    for page in source:
        width, height = (HEIGHT, WIDTH) if faults.get("quarters", 0) % 2 else (WIDTH, HEIGHT)
        copy = document.new_page(width=width, height=height)
        copy.insert_image(copy.rect, stream=photograph(page, **faults))
    return document


def outlined(source):
    drawing = pymupdf.open(stream=source[0].get_svg_image(text_as_path=True).encode(), filetype="svg")
    return pymupdf.open(stream=drawing.convert_to_pdf())


def garbled(document, claim):
    """Make each character `c` extract as `claim(c)`, while the page looks the same."""
    used = defaultdict(dict)
    for span in document[0].get_texttrace():
        used[FONT_NAMES.get(span["font"], span["font"])].update({glyph: chr(code) for code, glyph, *_ in span["chars"]})
    for xref, name in {(font[0], font[3]) for font in document[0].get_fonts()}:
        glyphs = used[name]
        pairs = "\n".join(
            f"1 beginbfchar <{glyph:04x}> <{ord(claim(char)):04x}> endbfchar" for glyph, char in glyphs.items()
        )
        mapping = f"begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange\n{pairs}\nendcmap"
        document.update_stream(int(document.xref_get_key(xref, "ToUnicode")[1].split()[0]), mapping.encode())
    return pymupdf.open(stream=document.tobytes())


def in_bitmap_font(source, cell=1.0):
    """The first page in a Type 3 font without a character map. Each glyph has a square of `cell` font sizes."""
    document = pymupdf.open()
    page = document.new_page(width=WIDTH, height=HEIGHT)

    def add(content):
        document.update_object(xref := document.get_new_xref(), "<<>>")
        document.update_stream(xref, content)
        return f"{xref} 0 R"

    placed = [(chr(code), at) for span in source[0].get_texttrace() for code, _, at, _ in span["chars"] if code != 32]
    codes = {char: 130 + index for index, char in enumerate(dict(placed))}
    side, glyphs = 1000 * cell, []
    for char, code in codes.items():
        square = pymupdf.open().new_page(width=96, height=96)
        write(square, 0, 76.8, char, 96)
        bits = np.packbits(np.frombuffer(square.get_pixmap(colorspace="gray").samples, np.uint8) > 128).tobytes().hex()
        drawing = (
            f"{side} 0 0 {-side / 5} {side} {side * 0.8} d1 {side} 0 0 {side} 0 {-side / 5} cm "
            f"BI /IM true /W 96 /H 96 /F /AHx ID {bits}> EI"
        )
        glyphs.append(f"/x{code}x {add(drawing.encode())}")
    font = (
        f"<</Type/Font /Subtype/Type3 /FontBBox[0 {-side / 5} {side} {side * 0.8}] /FontMatrix[.001 0 0 .001 0 0]"
        f" /FirstChar 130 /LastChar {129 + len(codes)} /Widths[{f'{side} ' * len(codes)}] "
        f"/CharProcs<<{' '.join(glyphs)}>>"
        f" /Encoding<</Differences[130 {''.join(f'/x{code}x' for code in codes.values())}]>>>>"
    )
    document.update_object(xref := document.get_new_xref(), font)
    document.xref_set_key(page.xref, "Resources", f"<</Font<</T {xref} 0 R>>>>")
    shown = " ".join(f"1 0 0 1 {x} {HEIGHT - y} Tm <{codes[char]:x}> Tj" for char, (x, y) in placed)
    document.xref_set_key(page.xref, "Contents", add(f"BT /T {SIZE / cell} Tf {shown} ET".encode()))
    return document


def saved(document, folder):
    document.save(path := folder / "standard.pdf")
    return path


def clauses_of(extraction):
    return [(clause.number, clause.title, clause.body) for clause in extraction.clauses if clause.number]
