"""Reads the rules that a robots.txt has for us."""

import re

from protego import Protego

from agent.text.messages import translatable

DISALLOWED = translatable("the site's robots.txt asks us not to read this page")
MAX_BYTES = 512 * 1024
"""RFC 9309 lets a crawler stop at 500 KiB."""

_AGENT_LINE = re.compile(r"\s*+user[-\s]*+agent\s*+:?([^#]*)", re.IGNORECASE)


def parse_robots(body: bytes, name: str) -> Protego:
    """Protego copies each rule to every agent of its group, which is quadratic. So all other agents become one."""
    lines = []
    for line in body[:MAX_BYTES].decode("utf-8-sig", "replace").splitlines():
        if named := _AGENT_LINE.match(line):
            agent = named[1].strip().lower()
            bare = agent.replace("*", "").partition("/")[0]
            ours = bare and name.lower().startswith(bare)
            line = f"User-agent: {bare if ours else '*' if agent == '*' else 'another agent'}"
        lines.append(line)
    return Protego.parse("\n".join(lines))
