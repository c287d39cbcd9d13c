"""What to do next: a language model decides, or local rules and models do."""
