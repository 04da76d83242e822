"""What the browser tests of audits share."""

from playwright.sync_api import expect

from tests.support import picture

IN_SITE = """
import json
from types import SimpleNamespace
from audits.accounts.models import Department
from audits.accounts.models import User
from audits.campaigns.models import Finding
from audits.campaigns.models import Item
from tests.campaigns.builders import *
cast = SimpleNamespace(**{user.username: user for user in User.objects.all()})
cast.workshop, cast.store, cast.office = Department.objects.all()
"""


def press(page, name, within=None):
    scope = within or page.locator("main")
    scope.get_by_role("button", name=name, exact=True).or_(
        scope.get_by_role("link", name=name, exact=True)
    ).first.click()


def add_photo(page, within, name="现场照片.png"):
    with page.expect_file_chooser() as chooser:
        press(page, "添加证据", within)
    chooser.value.set_files({"name": name, "mimeType": "image/png", "buffer": picture(size=(400, 300)).read()})


def saved(row):
    expect(row.locator("output")).to_have_text("✓ 已保存")
