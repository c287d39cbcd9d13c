"""From page to proof: passages, ranking, origins, reliability and claim checks."""
