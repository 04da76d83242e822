"""The index as a plain table of the same tokens.

A GIN index finds the rows that have a phrase's tokens, and `strpos` checks their order. PostgreSQL's own phrase search
keeps 256 positions a word, and would lose hits in long clauses.
"""

from collections.abc import Iterator
from typing import assert_never

from audits.search.expression import TEXT_COLUMNS, WEIGHTS, AllOf, AnyOf, Expression, Phrase, Sql, Without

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


def condition(table: str, expression: Expression) -> Sql:
    # As a subquery, the tokens are hidden from the planner, which would read every row for a common one.
    has_tokens = "words @@ (SELECT %s::tsquery)", [_tsquery(expression)]
    return _joined(" AND ", [has_tokens, *_left_to_check(expression)])


def _left_to_check(expression: Expression) -> Iterator[Sql]:
    """The conditions on the columns' text that the GIN index cannot answer."""
    if isinstance(expression, AllOf):
        for part in expression.parts:
            yield from _left_to_check(part)
    elif isinstance(expression, Without):
        yield from _left_to_check(expression.keep)
        if not _tokens_decide(expression.drop):
            sql, parameters = _in_text(expression.drop)
            yield f"NOT {sql}", parameters
    elif not _tokens_decide(expression):
        yield _in_text(expression)


def _tsquery(expression: Expression) -> str:
    """Finds all that the expression does, and perhaps more."""
    match expression:
        case Phrase(tokens, open_end):
            all_tokens = " & ".join(f"'{token[:100]}'" for token in tokens)
            return f"({all_tokens}:*)" if open_end else f"({all_tokens})"
        case AllOf(parts):
            return f"({' & '.join(map(_tsquery, parts))})"
        case AnyOf(parts):
            return f"({' | '.join(map(_tsquery, parts))})"
        case Without(keep, drop):
            return f"({_tsquery(keep)} & !{_tsquery(drop)})" if _tokens_decide(drop) else _tsquery(keep)
    assert_never(expression)


def _tokens_decide(expression: Expression) -> bool:
    """Whether the tokens alone decide: each phrase is one whole token that no column but its own could hold."""
    match expression:
        case Phrase((token,), _, columns) if len(token) < 100:
            could_be_a_tag = token.startswith("t")
            return columns == ("tags",) or (columns == TEXT_COLUMNS and not could_be_a_tag)
        case AllOf(parts) | AnyOf(parts):
            return all(map(_tokens_decide, parts))
        case Without(keep, drop):
            return _tokens_decide(keep) and _tokens_decide(drop)
    return False


def _in_text(expression: Expression) -> Sql:
    match expression:
        case Phrase(columns=columns):
            return _joined(" OR ", [(_contains_sql(column), [_spaced(expression)]) for column in columns])
        case AllOf(parts):
            return _joined(" AND ", [_in_text(part) for part in parts])
        case AnyOf(parts):
            return _joined(" OR ", [_in_text(part) for part in parts])
        case Without(keep, drop):
            return _joined(" AND NOT ", [_in_text(keep), _in_text(drop)])
    assert_never(expression)


def rank(table: str, expression: Expression) -> Sql:
    """The weights of the columns that hold each phrase; among equals, shorter texts first."""
    scores = [
        (f"{WEIGHTS[column]} * ({_contains_sql(column)})::int", [_spaced(phrase)])
        for phrase in _wanted_phrases(expression)
        for column in phrase.columns
    ]
    total, parameters = _joined(" + ", scores)
    return f"octet_length(body) / (octet_length(body) + 1000.0) - {total}", parameters


def _contains_sql(column: str) -> str:
    return f"strpos(' ' || {column} || ' ', %s) > 0"


def _spaced(phrase: Phrase) -> str:
    """The phrase as it stands in a column, where a space marks each end of a token."""
    start = " " + " ".join(phrase.tokens)
    return start if phrase.open_end else start + " "


def _joined(operator: str, parts: list[Sql]) -> Sql:
    return f"({operator.join(sql for sql, _ in parts)})", [value for _, values in parts for value in values]


def _wanted_phrases(expression: Expression) -> Iterator[Phrase]:
    if isinstance(expression, Phrase):
        yield expression
    elif isinstance(expression, Without):
        yield from _wanted_phrases(expression.keep)
    else:
        for part in expression.parts:
            yield from _wanted_phrases(part)
