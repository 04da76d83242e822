"""Full-text search over numbered passages: a standard's clauses, a procedure's sections."""

from audits.standards.search.index import Entry, Index, Matches, tag
from audits.standards.search.query import Query

__all__ = ["Entry", "Index", "Matches", "Query", "tag"]
