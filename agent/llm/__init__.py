"""Chat clients for language models, with prices and metering."""
