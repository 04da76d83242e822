import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audits.editions.alignment.clauses import ClauseText
from audits.editions.alignment.content import align
from audits.editions.alignment.order import reading_order
from audits.text.difference import differences
from tests.editions.builders import CARBON, DRILL, DRUMS, LEDGER, NOISE, WATER


def edition(*rows):
    places = {number: place for place, (number, *_) in enumerate(rows)}
    return [ClauseText(number, title, body, places.get(number.rpartition(".")[0])) for number, title, body in rows]


def aligned(old, new):
    return {
        (" ".join(old[place].number for place in match.old), " ".join(new[place].number for place in match.new)): (
            match.change
        )
        for match in align(old, new)
    }


class Writer:
    """Clauses as standards have them: a few stock phrases, and words of which some are much commoner than others."""

    def __init__(self, seed, chinese):
        self.random, self.space = random.Random(seed), "" if chinese else " "
        letters = [chr(0x4E00 + 7 * code) for code in range(900)] if chinese else "abcdfghklmnoprtuvw"
        self.words = ["".join(self.random.choices(letters, k=2 if chinese else 6)) for _ in range(1500)]
        self.stock = [self.draw(4) for _ in range(3)]

    def draw(self, count):
        return self.random.choices(self.words, [1 / (rank + 10) for rank in range(len(self.words))], k=count)

    def clause(self, titled):
        return self.draw(3 * titled), self.random.choice(self.stock) + self.draw(self.random.randint(14, 60))

    def reword(self, clause):
        """Up to a fifth of the words are replaced, dropped or added."""
        title, body = clause[0], list(clause[1])
        for _ in range(self.random.randint(1, len(body) // 5)):
            place = self.random.randrange(len(body))
            body[place : place + self.random.randint(0, 1)] = self.draw(self.random.randint(0, 1))
        return title, body if body != clause[1] else [*body, *self.draw(1)]

    def number(self, clauses):
        return edition(*((str(n), *map(self.space.join, clause)) for n, clause in enumerate(clauses, 1)))


@settings(max_examples=150)
@given(
    st.integers(),
    st.booleans(),
    st.booleans(),
    st.lists(st.sampled_from(["keep", "keep", "reword", "remove", "insert", "move"]), min_size=5, max_size=60),
)
def test_an_edition_made_by_known_changes_gives_exactly_those_back(seed, chinese, titled, steps):
    writer = Writer(seed, chinese)
    old, new, moved, removed = [], [], [], []
    for step in steps:
        clause = writer.clause(titled)
        if step == "insert":
            new.append(("", clause, "added"))
            continue
        old.append(clause)
        fate = (
            (str(len(old)), writer.reword(clause), "changed") if step == "reword" else (str(len(old)), clause, "same")
        )
        {"remove": removed, "move": moved}.get(step, new).append(fate)
    for fate in moved:
        new.insert(writer.random.randint(0, len(new)), fate)

    expected = {(source, str(number)): change for number, (source, _, change) in enumerate(new, 1)}
    expected |= {(source, ""): "removed" for source, *_ in removed}
    assert aligned(writer.number(old), writer.number([clause for _, clause, _ in new])) == expected


def test_a_clause_cut_in_two_is_a_split_and_the_other_way_a_merge():
    old = edition(("1", "", DRUMS + LEDGER), ("2", "", NOISE))
    new = edition(("1", "", DRUMS), ("2", "", NOISE), ("3", "", LEDGER.replace("每周", "每天")), ("4", "", CARBON))
    assert aligned(old, new) == {("1", "1 3"): "split", ("2", "2"): "same", ("", "4"): "added"}
    assert aligned(new, old) == {("1 3", "1"): "merged", ("2", "2"): "same", ("4", ""): "removed"}


@pytest.mark.parametrize("title", ["危险废物", "贮存要求"])
def test_a_clause_that_gains_subclauses_is_split_with_its_heading(title):
    old = edition(("1", "危险废物", DRUMS + LEDGER + DRILL), ("2", "噪声", NOISE))
    new = edition(("1", "噪声", NOISE), ("2", title, ""), ("2.1", "", DRUMS), ("2.2", "", LEDGER), ("2.3", "", DRILL))
    assert aligned(old, new) == {("1", "2 2.1 2.2 2.3"): "split", ("2", "1"): "same"}


def test_repeated_wording_is_told_apart_by_its_surroundings():
    def chapter(number, title, text):
        return (number, title, ""), (f"{number}.1", "总则", "应当遵守本章规定。"), (f"{number}.2", "", text)

    old = edition(*chapter("1", "噪声", NOISE), *chapter("2", "废水", WATER))
    new = edition(*chapter("1", "废水", WATER), *chapter("2", "噪声", NOISE))
    pairs = [("1", "2"), ("1.1", "2.1"), ("1.2", "2.2")]
    assert aligned(old, new) == dict.fromkeys(pairs + [pair[::-1] for pair in pairs], "same")


@pytest.mark.parametrize(
    ("first", "second", "change"),
    [
        ("限值为 50 mg/m³（干基），\n不得超过。", "限值为５０mg/m³(干基),不得超过.", "same"),
        ("排放浓度的限值为 50 mg", "排放浓度的限值为 5.0 mg", "changed"),
        ("排放浓度的限值为 10² mg", "排放浓度的限值为 102 mg", "changed"),
        ("排放浓度的限值为 5 mg", "排放浓度的限值为 5 Mg", "changed"),
        ("Drums shall be stored outside.", "Drums shall not be stored outside.", "changed"),
    ],
)
def test_only_typesetting_may_differ_in_what_is_the_same(first, second, change):
    assert aligned(edition(("1", "", first)), edition(("2", "", second))) == {("1", "2"): change}


def test_equal_titles_without_text_are_paired_but_never_the_same():
    outline = [replace(passage, body=None) for passage in edition(("1", "内部审核", ""), ("2", "管理评审", ""))]
    assert aligned(outline, outline[::-1]) == {("1", "1"): "changed", ("2", "2"): "changed"}


def test_only_what_left_its_place_has_moved_and_a_removal_stays_where_it_was():
    matches = [([0], [3]), ([1], [0]), ([2], []), ([3], [1]), ([4], [2])]
    assert reading_order(matches) == [(1, False), (2, False), (3, False), (4, False), (0, True)]


def differing(old, new):
    return [[text for pieces in side for differs, text in pieces if differs] for side in differences(old, new)]


def test_differences_are_whole_words_in_chinese_and_english():
    assert differing(("组织应保持文件，并定期监视排放。",), ("组织应保留文件,并定期监测排放。",)) == [
        ["保持", "监视"],
        ["保留", "监测"],
    ]
    assert differing(("Keep it for 3.5 years.",), ("Keep it safe for 3.6 years.",)) == [["3.5"], ["safe", "3.6"]]
    assert differing((DRUMS + LEDGER,), (DRUMS, LEDGER)) == [[], []]


@given(*[st.lists(st.text("废物应当。；\n ab.1<", max_size=30), min_size=1, max_size=3).map(tuple)] * 2)
def test_the_pieces_of_a_difference_make_up_both_texts(old, new):
    for texts, side in zip((old, new), differences(old, new), strict=True):
        assert tuple("".join(text for _, text in pieces) for pieces in side) == texts


def test_a_long_table_shows_only_the_cells_that_changed():
    table = "\n".join(f"| {row % 97} | 苯 | {row % 7} |" for row in range(5000))
    assert differing((table,), (table.replace("苯", "酚"),)) == [["苯"] * 5000, ["酚"] * 5000]


def test_a_faint_likeness_with_no_rival_is_offered_as_a_guess():
    rewritten = "库房应当核对危险废物数量，登记台账，由主管签字以后交给安环部。"
    matches = align(edition(("1", "", LEDGER), ("2", "", NOISE)), edition(("1", "", NOISE), ("2", "", rewritten)))
    assert {(match.old, match.new): match.faint for match in matches} == {((0,), (1,)): True, ((1,), (0,)): False}
