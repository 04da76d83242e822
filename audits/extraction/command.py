"""`ems extract`: print a PDF's clauses and store nothing."""

import argparse
import json
import sys
from pathlib import Path

from . import Extraction, ExtractionError, check, extract

FIELDS = ("number", "title", "body", "page", "parent", "level", "kind", "ocr", "doubtful")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="ems extract", description="Print a PDF's clauses. Nothing is stored.")
    parser.add_argument("file", type=Path, metavar="FILE.pdf")
    parser.add_argument("--json", action="store_true", help="print a JSON list of clauses")
    parser.add_argument("--stages", type=Path, metavar="DIR", help="keep the raw, header-free and clean text there")
    args = parser.parse_args(argv)
    try:
        extraction = extract(args.file, stages=args.stages)
    except ExtractionError as error:
        print(f"{args.file}: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"{error.filename}: {error.strerror}", file=sys.stderr)
        return 1
    output = _json(extraction) if args.json else _outline(extraction)
    sys.stdout.buffer.write(f"{output}\n".encode())  # UTF-8 whatever the console's code page
    return 0


def _json(extraction: Extraction) -> str:
    rows = [{name: getattr(clause, name) for name in FIELDS} for clause in extraction.clauses]
    return json.dumps(rows, ensure_ascii=False)


def _outline(extraction: Extraction) -> str:
    lines = [f"{extraction.code} {extraction.title}".strip(), ""]
    for clause in extraction.clauses:
        indent = "  " * (clause.level - 1)
        lines.append(indent + " ".join(filter(None, (clause.number, clause.title, f"[page {clause.page}]"))))
        lines += [f"{indent}    {line}" for line in clause.body.splitlines()]
    lines += ["", f"{sum(bool(clause.number) for clause in extraction.clauses)} clauses, {extraction.pages} pages"]
    for problem in extraction.problems + check(extraction.clauses):
        lines.append(" ".join(filter(None, (f"page {problem.page}:", problem.kind, problem.number, problem.detail))))
    return "\n".join(lines)
