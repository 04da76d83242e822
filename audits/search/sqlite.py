"""The index as an FTS5 table."""

from typing import assert_never

from audits.search.expression import WEIGHTS, AllOf, AnyOf, Expression, Phrase, Sql, Without

KEY = "rowid"


def create(table: str) -> list[str]:
    options = """prefix=1, tokenize="ascii tokenchars '._'" """
    return [f"CREATE VIRTUAL TABLE {table} USING fts5({', '.join(WEIGHTS)}, {options})"]


def condition(table: str, expression: Expression) -> Sql:
    return f"{table} MATCH %s", [_match(expression)]


def rank(table: str, expression: Expression) -> Sql:
    return f"bm25({table}, {', '.join(map(str, WEIGHTS.values()))})", []


def _match(expression: Expression) -> str:
    match expression:
        case Phrase(tokens, open_end, columns):
            # Tokens hold letters, digits, dots and underscores only, so they need no escaping.
            column_filter = "{" + " ".join(columns) + "}"
            phrase = '"' + " ".join(tokens) + '"'
            prefix_mark = "*" if open_end else ""
            return f"{column_filter}: {phrase}{prefix_mark}"
        case AllOf(parts):
            return f"({' AND '.join(map(_match, parts))})"
        case AnyOf(parts):
            return f"({' OR '.join(map(_match, parts))})"
        case Without(keep, drop):
            return f"({_match(keep)} NOT {_match(drop)})"
    assert_never(expression)
