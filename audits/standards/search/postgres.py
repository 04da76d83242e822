"""The index as a plain table of the same tokens.

A GIN index finds the rows that have a phrase's tokens, and `strpos` checks their order. PostgreSQL's own phrase search
keeps 256 positions a word, and would lose hits in long clauses.
"""

from collections.abc import Iterator
from typing import assert_never

from audits.standards.search.expression import WEIGHTS, AllOf, AnyOf, Expression, Phrase, Without

KEY = "id"


def create(table: str) -> list[str]:
    columns = ", ".join(f"{column} text NOT NULL" for column in WEIGHTS)
    everything = " || ' ' || ".join(WEIGHTS)
    # Each token is cut to 100 characters, to stay within what a tsvector holds.
    words = f"array_remove(string_to_array(regexp_replace({everything}, '([^ ]{{100}})[^ ]+', '\\1', 'g'), ' '), '')"
    vector = f"words tsvector GENERATED ALWAYS AS (array_to_tsvector({words})) STORED"
    return [
        f"CREATE TABLE {table} (id bigint PRIMARY KEY, {columns}, {vector})",
        f"CREATE INDEX ON {table} USING gin (words)",
    ]


def condition(table: str, expression: Expression) -> tuple[str, list]:
    match expression:
        case Phrase(tokens, open_end, columns):
            has_tokens = " & ".join(f"'{token[:100]}'" for token in tokens) + (":*" if open_end else "")
            in_order = " OR ".join(map(_holds, columns))
            return f"(words @@ %s::tsquery AND ({in_order}))", [has_tokens, *[_spaced(expression)] * len(columns)]
        case AllOf(parts):
            return _joined(" AND ", [condition(table, part) for part in parts])
        case AnyOf(parts):
            return _joined(" OR ", [condition(table, part) for part in parts])
        case Without(keep, drop):
            return _joined(" AND NOT ", [condition(table, keep), condition(table, drop)])
    assert_never(expression)


def rank(table: str, expression: Expression) -> tuple[str, list]:
    """The weights of the columns that hold each phrase; among equals, shorter texts first."""
    scores = [
        (f"{WEIGHTS[column]} * ({_holds(column)})::int", [_spaced(phrase)])
        for phrase in _wanted(expression)
        for column in phrase.columns
    ]
    total, parameters = _joined(" + ", scores)
    return f"octet_length(body) / (octet_length(body) + 1000.0) - {total}", parameters


def _holds(column: str) -> str:
    return f"strpos(' ' || {column} || ' ', %s) > 0"


def _spaced(phrase: Phrase) -> str:
    return f" {' '.join(phrase.tokens)}{'' if phrase.open_end else ' '}"


def _joined(operator: str, parts: list[tuple[str, list]]) -> tuple[str, list]:
    return f"({operator.join(sql for sql, _ in parts)})", [value for _, values in parts for value in values]


def _wanted(expression: Expression) -> Iterator[Phrase]:
    if isinstance(expression, Phrase):
        yield expression
    else:
        for part in [expression.keep] if isinstance(expression, Without) else expression.parts:
            yield from _wanted(part)
