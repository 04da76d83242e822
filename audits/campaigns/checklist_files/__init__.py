"""A checklist as a spreadsheet.

`export_columns.py` lists what an export holds, and `export.py` writes it. `reading/` makes rows of any firm's file,
and `importing/` merges those into an audit.
"""
