"""Settings for the connection to Slack."""

from pydantic import BaseModel, Field, SecretStr, field_validator


class SlackOptions(BaseModel):
    slack_bot_token: SecretStr | None = Field(
        None, validation_alias="SLACK_BOT_TOKEN", description="The Bot User OAuth Token, which begins with xoxb-."
    )
    slack_app_token: SecretStr | None = Field(
        None,
        validation_alias="SLACK_APP_TOKEN",
        description="An app-level token with connections:write, which begins with xapp-. It selects Socket Mode.",
    )
    slack_signing_secret: SecretStr | None = Field(
        None, validation_alias="SLACK_SIGNING_SECRET", description="For events over HTTP, when there is no app token."
    )
    slack_api_url: str = Field(
        "https://slack.com/api/", validation_alias="SLACK_API_URL", description="The Web API's base, for GovSlack."
    )

    @field_validator("slack_api_url")
    @classmethod
    def _is_api_base(cls, url: str) -> str:
        if not url.startswith(("http://", "https://")):
            raise ValueError("it must begin with https://")
        return url.rstrip("/") + "/"
