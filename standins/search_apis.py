"""What Brave, Tavily and SearXNG do with languages, dates and suspended engines, on top of the stand-in APIs."""

import json
from dataclasses import replace
from datetime import datetime
from urllib.parse import parse_qsl, urlencode, urlsplit

from standins.apis import StandinApis, data

BRAVE_LANGUAGES = "ar de en es fr he hi it jp ko nl pl pt-br pt-pt ru sv th tr uk vi zh-hans zh-hant"
BRAVE_COUNTRIES = "ALL AR AT AU BE BR CA CH CN DE ES FR GB HK ID IN IT JP KR MX NL PL PT RU SA SE TR TW US"


class StandinSearchApis(StandinApis):
    def __init__(self):
        super().__init__()
        self.clear()

    def clear(self):
        super().clear()
        self.brave_locales: list[tuple[str, str]] = []
        self.tavily_knows_dates = True
        self.engines = ["google", "duckduckgo", "brave", "startpage"]
        self.unresponsive: dict[str, str] = {}
        """SearXNG's engines that do not answer, with the reason."""

    def answer(self, request):
        parts = urlsplit(request.url)
        if parts.netloc != self.host:
            return super().answer(request)
        if parts.path.startswith("/_brave"):
            return self._localised(request, parts)
        if parts.path == "/config":
            return data({"engines": [{"name": e, "enabled": True, "categories": ["general"]} for e in self.engines]})
        reply = super().answer(request)
        if parts.path != "/search" or not self.unresponsive:
            return reply
        results = json.loads(reply.body)["results"] if set(self.engines) - set(self.unresponsive) else []
        return data({"results": results, "unresponsive_engines": list(self.unresponsive.items())})

    def _localised(self, request, parts):
        params = dict(parse_qsl(parts.query))
        language, country = params.pop("search_lang", "en"), params.pop("country", "US")
        if language not in BRAVE_LANGUAGES.split() or country not in BRAVE_COUNTRIES.split():
            error = {"code": "VALIDATION", "detail": "Unable to validate request parameter(s)"}
            return data({"type": "ErrorResponse", "error": error}, 422)
        self.brave_locales.append((language, country))
        return super().answer(replace(request, url=parts._replace(query=urlencode(params)).geturl()))

    def _tavily(self, path, params, request):
        asked = json.loads(request.body)
        dated = self.tavily_knows_dates and asked.pop("include_published_date", False)
        reply = super()._tavily(path, params, replace(request, body=json.dumps(asked).encode()))
        if not dated or reply.status != 200:
            return reply
        results = json.loads(reply.body)["results"]
        for result in results:
            day = self._listings[result["url"]].published
            result["published_date"] = day and f"{datetime.fromisoformat(day):%a, %d %b %Y %H:%M:%S} GMT"
        return data({"results": results})
