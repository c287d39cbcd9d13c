"""What a model's name says about it, however a cloud or a gateway spells it."""

import re

# "claude" begins the name or a part of it. In "qwen3-claude-distill" it only names the teacher.
_CLAUDE = re.compile(r"(?:^|[./:])(?:[a-z]+-)?claude")
# Families whose weights are not published, and gateways' prefixes for other people's servers.
_HOSTED = re.compile(
    r"(?:^|/)(?:gpt-[3-9]|chatgpt|o\d(?:-|$)|gemini-|grok-)|^(?:azure|bedrock|vertex_ai|openrouter)/|[:-]cloud$"
)
_SNAPSHOT = re.compile(r"(?:-\d{8}|-\d{4}-\d\d-\d\d|-latest)?(?:-v\d)?$")


def is_claude(model: str) -> bool:
    return bool(_CLAUDE.search(model.lower()))


def is_cloud_id(model: str) -> bool:
    """Claude as Bedrock, Vertex or a gateway names it, where other models and features may be missing."""
    return is_claude(model) and not re.fullmatch(r"claude[a-z0-9-]*", model)


def is_hosted(model: str) -> bool:
    """It runs on somebody else's servers, so a private address in front of it is only a gateway."""
    return bool(_HOSTED.search(model.lower()))


def base_name(model: str) -> str:
    """The maker's own name, without a snapshot's date: us.anthropic.claude-haiku-4-5-20251001-v1:0 loses both ends."""
    name = model.lower()
    if is_claude(name):
        name = re.split(r"[@:\[]", name[name.rindex("claude") :])[0].replace(".", "-")
    return _SNAPSHOT.sub("", name.removeprefix("openai/").removeprefix("azure/"), count=1)


def thinks_adaptively(claude: str) -> bool:
    """True from version 4.6 on, and for a name with no version."""
    version = [int(number) for number in re.findall(r"\d+", base_name(claude))]
    return not version or version >= [4, 6]
