import re
from collections import defaultdict

import pytest

from scripts import translations

PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|%s|%%")


def first(text):
    return text if isinstance(text, str) else text[0]


@pytest.mark.parametrize("room", translations.rooms(), ids=lambda room: room.name)
def test_every_message_has_chinese_with_the_same_placeholders(room):
    catalog = {
        (first(entry.id), entry.context): first(entry.string) for entry in translations.read_catalog(room) if entry.id
    }
    assert {(first(message), context) for message, context in translations.messages_in(room)} == set(catalog)
    for (message, _), chinese in catalog.items():
        assert chinese, message
        assert set(PLACEHOLDER.findall(chinese)) == set(PLACEHOLDER.findall(message)), message


def test_rooms_agree_on_the_messages_they_share():
    """Django merges the catalogs, so one room's wording would silently replace another's."""
    wordings = defaultdict(set)
    for room in translations.rooms():
        for entry in translations.read_catalog(room):
            if entry.id:
                wordings[first(entry.id), entry.context].add(first(entry.string))
    assert {message: found for message, found in wordings.items() if len(found) > 1} == {}
