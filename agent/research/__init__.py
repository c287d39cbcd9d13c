"""One run of research. Start at `loop`; `limits` says what may run and applies the privacy gate."""
