from pathlib import Path

import yaml

from bot.slack.connection import NEEDED_SCOPES

MANIFEST = yaml.safe_load((Path(__file__).parents[3] / "manifest.yml").read_text())


def test_the_manifest_asks_for_exactly_the_needed_scopes():
    assert MANIFEST["oauth_config"]["scopes"] == {"bot": sorted(NEEDED_SCOPES)}
