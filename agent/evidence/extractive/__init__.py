"""Finds answers in passages without a language model."""
