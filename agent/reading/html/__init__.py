"""From HTML to a page: its blocks of text, which of them matter, and what it says of itself."""
