"""The bot scopes in manifest.yml, each with what stops working without it."""

NEEDED_SCOPES: dict[str, str] = {
    "app_mentions:read": "hearing mentions",
    "channels:history": "follow-ups and thread context in public channels",
    "channels:read": "knowing which public channels a person is in",
    "chat:write": "replying",
    "commands": "/footnote and the fact-check shortcut",
    "files:read": "reading attached files",
    "files:write": "exporting reports",
    "groups:history": "follow-ups and thread context in private channels",
    "groups:read": "keeping private channels out of a non-member's Home tab",
    "im:history": "direct messages",
    "users:read": "recognising admins and time zones",
}
