"""The reasoner that needs no key: it plans by rule, and cuts its answers out of passages."""
