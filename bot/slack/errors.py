"""What Slack's error codes mean for a message, and what the operator can do about each."""

import re

from slack_sdk.errors import SlackApiError

from agent.text.messages import translatable, translate

CHANNEL_CLOSED = frozenset({"is_archived", "is_inactive", "not_in_channel", "channel_not_found", "restricted_action"})
"""Errors after which nothing more can be posted in a channel."""
NO_PLACE = (
    *CHANNEL_CLOSED,
    *("thread_not_found", "cannot_reply_to_message", "message_not_found", "cant_update_message", "edit_window_closed"),
    *("user_not_in_channel", "user_not_found", "user_disabled", "cannot_dm_bot", "messages_tab_disabled"),
)
"""How the codes begin that say that the message has nowhere to go."""
THROTTLED = frozenset({"ratelimited", "rate_limited"})
TOKEN_REFUSED = frozenset({"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"})
TRANSIENT = frozenset({"internal_error", "fatal_error", "service_unavailable", "request_timeout", "team_added_to_org"})
"""Slack may have carried out the call despite the error."""
BAD_LAYOUT = frozenset(
    {"invalid_blocks", "invalid_blocks_format", "invalid_arguments", "block_mismatch"}
    | {"msg_blocks_too_long", "msg_too_long"}
)
BLOCKED = {
    "message_limit_exceeded": "The workspace is over Slack's usage limit for messages. Its owner can have the other "
    "apps post less, or move to a paid plan.",
    "missing_scope": "Add the scope under the app's OAuth & Permissions page, as in manifest.yml, and reinstall it.",
    "ekm_access_denied": "The organisation's admins have suspended posting (Enterprise Key Management). Ask them.",
    "team_access_not_granted": "Ask an admin of the organisation to add the app to this workspace.",
    "org_login_required": "The workspace is being moved into an Enterprise organisation. Wait until that is done.",
    "accesslimited": "Add this machine's address to the allowed ranges on the app's OAuth & Permissions page.",
}
"""Nothing is wrong with the message, which waits until the workspace takes it. With the remedy for each."""
FILE_POLICIES = {
    "file_uploads_disabled": translatable("this workspace does not allow file uploads"),
    "file_uploads_except_images_disabled": translatable("this workspace allows only images to be uploaded"),
    "file_type_not_allowed": translatable("this workspace does not allow files of this type"),
    "blocked_file_type": translatable("this workspace does not allow files of this type"),
    "file_upload_size_restricted": translatable("this workspace does not allow files of this size"),
    "storage_limit_reached": translatable("this workspace has no room left for files"),
    "slack_connect_blocked_file_type": translatable(
        "files of this type are not allowed in Slack Connect conversations"
    ),
    "slack_connect_file_upload_sharing_blocked": translatable("files are not allowed in Slack Connect conversations"),
}
_REMEDIES = {
    **BLOCKED,
    **{code: f"Ask a Slack admin: {policy}." for code, policy in FILE_POLICIES.items()},
    **dict.fromkeys(THROTTLED, "None is needed. If it is frequent, lower FOOTNOTE_SLACK_PACE."),
    **dict.fromkeys(TRANSIENT, "The fault is on Slack's side: see https://slack-status.com if it lasts."),
    **dict.fromkeys(BAD_LAYOUT, "Report this line as a bug in Footnote."),
    **dict.fromkeys(("is_archived", "is_inactive"), "Unarchive the channel."),
    **dict.fromkeys(("not_in_channel", "channel_not_found"), "Add the bot to the channel with /invite."),
    **dict.fromkeys(("thread_not_found", "message_not_found"), "None: somebody deleted the message."),
    "messages_tab_disabled": "Turn on the Messages Tab on the app's App Home page.",
}


def error_code(error: SlackApiError) -> str:
    """Slack's own code; a gateway's error page has none, and counts as a transient fault."""
    status = getattr(error.response, "status_code", None) or getattr(error.response, "status", 500)
    data = getattr(error.response, "data", None)
    if status == 429:
        return "ratelimited"
    if status >= 500 or not isinstance(data, dict) or not data.get("error"):
        return "service_unavailable"
    return str(data["error"])


def retry_after(error: SlackApiError) -> int:
    """The seconds that Slack asks for. `rate_limited` can come without them."""
    headers = {name.lower(): value for name, value in error.response.headers.items()}
    return int(asked) if (asked := str(headers.get("retry-after", ""))).isdigit() else 2


def details(error: SlackApiError) -> dict[str, str]:
    """For the log: the scope that is missing, or where in the blocks the fault is. Slack's sentences may quote text."""
    data = getattr(error.response, "data", None)
    if not isinstance(data, dict):
        return {}
    said = " ".join(map(str, (data.get("response_metadata") or {}).get("messages") or []))
    found = {"needed": str(data.get("needed") or ""), "at": " ".join(re.findall(r"/blocks/\d[\w/]*", said))}
    return {name: value for name, value in found.items() if value}


def remedy(code: str) -> str:
    if code.startswith("restricted_action"):
        return "A Slack admin has limited who may post there, and can allow the app."
    if not code.islower():  # The name of an exception: Slack did not answer.
        return "Check that this machine can reach slack.com and files.slack.com, and its proxy if it has one."
    return _REMEDIES.get(
        code, "Look the code up among the method's errors at https://docs.slack.dev/reference/methods."
    )


def why_no_file(code: str) -> str:
    """For the person who asked for it."""
    if code in FILE_POLICIES:
        return translate(
            "{policy} ({code}). Only a Slack admin can change that.", policy=translate(FILE_POLICIES[code]), code=code
        )
    if code == "missing_scope":
        return translate(
            "I was installed without the right to upload files ({code}). Whoever runs Footnote can add it.", code=code
        )
    if code == "internal_error":
        return translate(
            "Slack kept answering with an error ({code}). It does that during an outage, and for some types of file "
            "in conversations that are shared with another organisation.",
            code=code,
        )
    if code in TRANSIENT or not code.islower():
        return translate(
            "Slack's file service kept failing ({code}). It may work if you choose the export again later.", code=code
        )
    return translate("Slack refused it ({code}).", code=code)
