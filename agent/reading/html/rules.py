from dataclasses import dataclass


@dataclass
class SiteRules:
    digest: str = ""

    @classmethod
    def load(cls, path: str | None) -> "SiteRules":
        return cls()
