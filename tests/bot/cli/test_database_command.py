import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from bot.cli.database import commands
from tests.storage.old_versions import REVISIONS, unpack


def overwrite_start(file):
    file.write_bytes(b"not a database " * 100 + file.read_bytes()[1500:])


def overwrite_middle(file):
    data = file.read_bytes()
    file.write_bytes(data[:20_480] + b"\xff" * 16_384 + data[36_864:])


def make_newer(file):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")


@pytest.mark.parametrize("spoil", [overwrite_start, overwrite_middle, make_newer])
def test_a_database_that_cannot_be_used_is_put_aside_by_a_restore(spoil, tmp_path):
    def database(*arguments):
        env = {"FOOTNOTE_DATA_DIR": str(live.parent)}
        return CliRunner().invoke(commands, ["database", *map(str, arguments)], env=env, catch_exceptions=False)

    backup, live = unpack(REVISIONS[-1], tmp_path / "backup"), unpack(REVISIONS[-1], tmp_path / "data")
    spoil(live)
    spoilt = live.read_bytes()
    assert "no backup was made" in database("backup", tmp_path / "new.db").output
    assert "Add --replace" in database("restore", backup).output
    assert "no file" in database("restore", tmp_path / "absent.db", "--replace").output
    assert live.read_bytes() == spoilt

    restored = database("restore", backup, "--replace")
    (aside,) = live.parent.glob("footnote.db.unusable-*[0-9]")
    assert (restored.exit_code, aside.read_bytes(), str(aside) in restored.output) == (0, spoilt, True)
    assert "6 are questions" in database("backup", tmp_path / "new.db").output
    assert live.stat().st_mode & 0o077 == 0
