"""Reading Word files: `paragraphs.py` for a .docx, and `legacy.py` to make one of an old .doc."""
