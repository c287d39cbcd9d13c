"""Worker processes for parsing untrusted text."""
