from audits.editions import linking
from audits.standards.models import Standard
from tests.standards.builders import import_clauses

DRUMS = "废油桶应当加盖存放在防渗托盘上，并且张贴写明种类和日期的标签。"
LEDGER = "仓库管理员每周清点危险废物数量，登记台账，保存期限不少于三年。"
NOISE = "空压机房安装隔声门窗，夜间厂界噪声每季度委托第三方监测一次。"
DRILL = "每年组织一次泄漏演练，演练以后评估预案是否需要修订。"
WATER = "喷漆循环水经过絮凝沉淀以后回用，不得排入雨水管网。"
CARBON = "能源主管按月核算温室气体排放量，向总经理报告减排进展。"

OLD = [("1", "标签", DRUMS), ("2", "台账", LEDGER), ("3", "噪声", NOISE), ("4", "演练", DRILL), ("5", "废水", WATER)]
NEW = [
    ("1", "碳排放", CARBON),
    ("2", "标签", DRUMS),
    ("3", "台账", LEDGER.replace("三年", "五年")),
    ("4", "演练", DRILL),
    ("5", "噪声", NOISE),
]


def outlines_compared(cast, old="2015", new="2026"):
    old, new = (Standard.objects.by_code(f"ISO 14001:{year}") for year in (old, new))
    return linking.compare(cast.auditor, old=old, new=new)


def rules_compared(cast):
    return linking.compare(cast.auditor, old=import_clauses("Q 1-2020", *OLD), new=import_clauses("Q 1-2026", *NEW))


def summary(comparison):
    return {str(link): link.change for link in linking.up_to_date(comparison).links.all()}


def link_named(comparison, name):
    return next(link for link in comparison.links.all() if str(link) == name)


def relink(comparison, by, name, old, new, **values):
    old, new = comparison.old.clauses.filter(number__in=old), comparison.new.clauses.filter(number__in=new)
    return linking.correct(link_named(comparison, name), by, old=old, new=new, **values)
