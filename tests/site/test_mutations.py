"""Seeded mutations of real queries and cross-references. The file readers have theirs beside them."""

import random

from audits.standards.references import references

QUERIES = [
    '"环境因素" AND 6.1.2',
    "(噪声 OR 振动) NOT 夜间",
    "８．１ 危废",
    "documented information",
    "第十二条 -A.6.1",
    "pH*",
]
CITATIONS = ["见 6.1.2、8.1 和附录 A.3", "依照本法第一百零二条第二款", "(see 9.1.1 to 9.1.2; ISO 19011:2018, 5.2)"]
NOISE = "\0\"'\\%_:*&|!<>()²①٣\u200b\u0301𠀀İﬃ \n.零十百9"


def mutations(seeds, rounds):
    chance = random.Random(1)
    for _ in range(rounds):
        text = chance.choice(seeds)
        for _ in range(chance.randint(1, 5)):
            donor = chance.choice([*seeds, NOISE, NOISE])
            at, source = chance.randrange(len(text) + 1), chance.randrange(len(donor))
            piece = donor[source : source + chance.randint(0, 4)] * chance.choice([1, 1, 1, 1, 60])
            text = text[:at] + piece + text[at + chance.randint(0, 3) :]
        yield text


def test_every_mutated_query_gets_a_page(cast, as_user):
    client = as_user(cast.auditor)
    for query in mutations(QUERIES, 400):
        assert client.get("/search/", {"q": query}, headers={"HX-Request": "true"}).status_code == 200, query


def test_references_in_mutated_text_never_overlap_or_leave_it():
    for text in mutations(CITATIONS, 5000):
        bounds = [0, *(bound for start, end, _ in references(text) for bound in (start, end)), len(text)]
        assert bounds == sorted(bounds), text
