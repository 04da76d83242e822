"""The rows of the table of stale and repeated submissions. Each room lists its own in tests/ROOM/submissions.py."""

from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urljoin, urlsplit

import lxml.html


@dataclass
class Submission:
    """A person opens a page, fills in its form for this route and sends it. It must change something.

    Sent twice, it must take effect once. Sent after `meanwhile()`, a colleague's change to what the page showed, it
    must be refused and change nothing. Where no change could make it stale, `meanwhile` is a sentence saying why.
    """

    name: str
    args: list
    by: str  # a role of the cast
    meanwhile: Callable | str
    typed: dict = field(default_factory=dict)  # a function in it is called for each request, to make a file
    page: str = ""  # the address of the page with the form, if not the route's own
    before: Callable | None = None  # sets up what this row alone needs
    query: str = ""  # added to the route's own address
    by_script: bool = False  # there is no form: a script or an API client sends `typed` alone
    json: bool = False


@dataclass
class NoRecordChanges:
    """A route that takes a POST, but changes no record that two people share."""

    name: str
    why: str


def form_on(response, path):
    """The address and values that a browser would send from the page's form for this path."""
    own_address = response.wsgi_request.get_full_path()
    for form in lxml.html.fromstring(response.text).forms:
        actions = [form.get("action") or "", *form.xpath(".//@formaction")]
        for action in (urljoin(own_address, each) for each in actions):
            if form.method == "POST" and urlsplit(action).path == path:
                return action, _values_of(form)
    raise AssertionError(f"{own_address} has no form that posts to {path}")


def _values_of(form):
    values = {}
    for name, value in form.form_values():
        is_text_box = isinstance(form.inputs[name], lxml.html.TextareaElement)
        values.setdefault(name, []).append(value.removeprefix("\n") if is_text_box else value)
    return values


def submit(client, page, path=None, **typed):
    """Send the form of a page that was fetched earlier, with some fields filled in."""
    action, values = form_on(page, path or page.wsgi_request.path)
    return client.post(action, values | typed, headers={"Referer": page.wsgi_request.build_absolute_uri()})
