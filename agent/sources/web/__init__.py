"""General web search."""
