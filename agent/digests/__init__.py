"""Research for watches: what is new since the last look."""
