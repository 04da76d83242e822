"""Reading Word files. `files.py` is the way in: it turns each kind into the XML that `paragraphs.py` reads."""
