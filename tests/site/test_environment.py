import os

import pytest
from django.core.exceptions import ImproperlyConfigured
from environ import Env

from ems import environment
from tests.server import Site, refusal


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"GIVEN": "by the environment"})

    def read(text, encoding="utf-8-sig"):
        (tmp_path / "settings.env").write_text(text, encoding)
        environment.load_file(tmp_path / "settings.env")

    return read


@pytest.mark.parametrize(
    ("line", "value"),
    [
        (r'X="\\nas\体系 备份\new"', r"\\nas\体系 备份\new"),
        (r"X='\\nas\ems'", r"\\nas\ems"),
        (r"X=\\nas\ems$", r"\\nas\ems$"),
        (r'X="\\\\nas\\ems"', r"\\nas\ems"),
        ('X="D:\\backups\\"', "D:\\backups\\"),
        (r"  X = “D:\备份”  ", r"D:\备份"),
        (r"set X=D:\备份 #2", r"D:\备份 #2"),
        ("export X=1  # nginx", "1"),
        ('X="a # b"  #the password', "a # b"),
        ("X=$ec#ret=", "$ec#ret="),
        ("# X=1\r\n\r\nX=2\r\nX=3", "3"),
    ],
)
def test_a_line_means_what_was_typed(load, line, value):
    load(f"{line}\nGIVEN=by the file")
    assert (environment.text("X"), environment.text("GIVEN")) == (value, "by the environment")


def test_a_file_that_cannot_be_read_is_named_without_its_content(load):
    with pytest.raises(ImproperlyConfigured, match=r"^line 2 of .*NAME=value") as error:
        load("X=1\npassword: hush-hush")
    assert "hush" not in str(error.value)
    with pytest.raises(ImproperlyConfigured, match="UTF-8"):
        load("X=备份", "gbk")


@pytest.mark.parametrize("password", ["a#b", "a/b?c", "a@b:c", "[a] b+c", "100%", "密码"])
def test_a_database_password_needs_no_escapes(load, password):
    load(f"X=postgres://ems:{password}@db.test:5433/ems?sslmode=require")
    found = Env.db_url_config(environment.url("X", schemes=("postgres",), example="").geturl())
    assert (found["PASSWORD"], found["HOST"], found["PORT"], found["NAME"]) == (password, "db.test", 5433, "ems")


@pytest.mark.parametrize("account", ["ehs@factory.test:hush#1/@x", "ehs%40factory.test:hush%231%2F%40x"])
def test_a_mail_password_is_read_with_or_without_escapes(tmp_path, account):
    site = Site(tmp_path, DATABASE_URL="")
    (site.data_dir / "settings.env").write_text(f"EMS_EMAIL_URL=smtp+ssl://{account}@mail.test")
    code = "from audits.common.configuration import *; print(json.dumps(list(asdict(mail_server()).values())))"
    assert site.python(code) == ["mail.test", 465, "ssl", "ehs@factory.test", "hush#1/@x", "ehs@factory.test"]


@pytest.mark.parametrize("setting", ["EMS_EMAIL_URL=smtp://ehs:hush#1", "DATABASE_URL=postgres://ems:hush/ems"])
def test_a_mistyped_address_does_not_print_its_password(tmp_path, setting):
    site = Site(tmp_path)
    (site.data_dir / "settings.env").write_text(setting)
    line = refusal(site.ems("verify"))
    assert f"{setting.partition('=')[0]} must be like" in line
    assert "hush" not in line
