"""Keeps every test away from the developer's own settings and from the network."""

import ipaddress
import os
import socket
import sys

from hypothesis import settings

for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "OPENAI_", "SLACK_", "FOOTNOTE_")) or name.lower().endswith("_proxy"):
        del os.environ[name]
# Models come from the cache that `footnote setup` fills.
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["FOOTNOTE_ENV_FILE"] = os.devnull

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def refuse_all_but_loopback(event, args):
    if event == "socket.connect" and args[0].family in (socket.AF_INET, socket.AF_INET6):
        host = args[1][0]
        if host != "localhost" and not ipaddress.ip_address(host).is_loopback:
            raise ConnectionRefusedError(f"tests may reach loopback only, not {host}")


sys.addaudithook(refuse_all_but_loopback)
