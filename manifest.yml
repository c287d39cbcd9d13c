# Paste this at https://api.slack.com/apps > Create New App > From a manifest. See docs/slack-setup.md.
display_information:
  name: Footnote
  description: A research colleague that answers with a table of checked evidence.
  background_color: "#1f3a5f"
features:
  bot_user:
    display_name: Footnote
    always_online: true
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /footnote
      description: Ask a question, watch a topic, or see limits and usage
      usage_hint: "QUESTION | help | limits | usage | watch TOPIC every day at 9:00"
      should_escape: true
  shortcuts:
    - name: Fact-check this
      type: message
      callback_id: fact_check
      description: Check each claim of this message against sources on the web
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - channels:read
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:history
      - groups:read
      - im:history
      - mpim:history
      - mpim:read
      - users:read
settings:
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_mention
      - app_uninstalled
      - message.channels
      - message.groups
      - message.im
      - message.mpim
      - tokens_revoked
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
