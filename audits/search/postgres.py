"""The index as a plain table of the same tokens.

A GIN index finds the rows that have a phrase's tokens, and `strpos` checks their order. PostgreSQL's own phrase search
keeps 256 positions a word, and would lose hits in long clauses.
"""

from collections.abc import Iterator
from typing import assert_never

from audits.search.expression import TEXT_COLUMNS, WEIGHTS, AllOf, AnyOf, Expression, Phrase, Without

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
    # As a subquery, the tokens are hidden from the planner, which would read every row for a common one.
    has_tokens = "words @@ (SELECT %s::tsquery)", [_tsquery(expression)]
    return _joined(" AND ", [has_tokens, *_left_to_check(expression)])


def _left_to_check(expression: Expression) -> Iterator[tuple[str, list]]:
    if isinstance(expression, AllOf):
        for part in expression.parts:
            yield from _left_to_check(part)
    elif isinstance(expression, Without):
        yield from _left_to_check(expression.keep)
        if not _is_settled(expression.drop):
            sql, parameters = _in_text(expression.drop)
            yield f"NOT {sql}", parameters
    elif not _is_settled(expression):
        yield _in_text(expression)


def _tsquery(expression: Expression) -> str:
    """Finds all that the expression does, and perhaps more."""
    match expression:
        case Phrase(tokens, open_end):
            return "(" + " & ".join(f"'{token[:100]}'" for token in tokens) + (":*)" if open_end else ")")
        case AllOf(parts) | AnyOf(parts):
            return f"({(' & ' if isinstance(expression, AllOf) else ' | ').join(map(_tsquery, parts))})"
        case Without(keep, drop):
            return f"({_tsquery(keep)} & !{_tsquery(drop)})" if _is_settled(drop) else _tsquery(keep)
    assert_never(expression)


def _is_settled(expression: Expression) -> bool:
    """Whether the tokens alone decide: each phrase is one whole token that no column but its own could hold."""
    match expression:
        case Phrase((token,), _, columns) if len(token) < 100:
            return columns == ("tags",) or (columns == TEXT_COLUMNS and not token.startswith("t"))
        case AllOf(parts) | AnyOf(parts):
            return all(map(_is_settled, parts))
        case Without(keep, drop):
            return _is_settled(keep) and _is_settled(drop)
    return False


def _in_text(expression: Expression) -> tuple[str, list]:
    match expression:
        case Phrase(columns=columns):
            return _joined(" OR ", [(_holds(column), [_spaced(expression)]) for column in columns])
        case AllOf(parts) | AnyOf(parts):
            return _joined(" AND " if isinstance(expression, AllOf) else " OR ", list(map(_in_text, parts)))
        case Without(keep, drop):
            return _joined(" AND NOT ", [_in_text(keep), _in_text(drop)])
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
