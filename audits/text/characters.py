"""Which characters are Chinese."""

import re

# To put inside a pattern's [...]. Kana count too: they stand among Chinese characters, and take no spaces either.
HAN = "\u3007\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
CHINESE = re.compile(f"[{HAN}]")  # one character
LATIN_WORD = re.compile(f"[^\\W\\d_{HAN}]+")  # or a word of any other alphabet
# Some PDFs give a radical for the character that looks the same. Unicode's normal forms leave these as they are.
RADICALS = str.maketrans(
    "⺁⺇⺊⺌⺍⺎⺏⺐⺒⺓⺛⺜⺝⺞⺟⺠⺧⺩⺪⺫⺬⺮⺶⺼⺽⻁⻃⻄⻅⻆⻉⻊"
    "⻋⻑⻒⻓⻔⻗⻘⻙⻚⻛⻜⻝⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳",
    "厂几卜小小兀尣尢巳幺旡日月歺母民牛王疋目示竹羊肉臼虎覀西见角贝足"
    "车長镸长门雨青韦页风飞食首马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟",
)


def is_mostly_chinese(text: str) -> bool:
    return len(CHINESE.findall(text)) > len(LATIN_WORD.findall(text))


def without_spaces(text: str) -> str:
    return "".join(text.split())
