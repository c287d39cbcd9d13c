"""The reasoner that lets a language model decide."""
