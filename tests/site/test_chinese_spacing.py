"""Chinese punctuation brings its own space, so a label and its text are one message."""

import re

from django.conf import settings

JOINED_BY_A_SPACE = re.compile(r"""translate "[^"]*[.:]" %} \{\{|}} \{% translate "[^"]*\." %}""")


def test_no_template_joins_a_translated_sentence_to_a_value_with_a_space():
    templates = settings.TEMPLATES_DIR.rglob("*.html")
    assert [path.name for path in templates if JOINED_BY_A_SPACE.search(path.read_text(encoding="utf-8"))] == []
