"""`footnote mcp`: research, checks and reading as tools of other assistants.

What a tool returns is a prompt for the calling model, so it stays English. Only a report is in the asker's language.
"""
