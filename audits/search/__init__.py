"""Full-text search over numbered passages: a standard's clauses, a procedure's sections."""

from audits.search.expression import tag
from audits.search.index import Index, Matches, SearchEntry
from audits.search.query import Query

__all__ = ["Index", "Matches", "Query", "SearchEntry", "tag"]
