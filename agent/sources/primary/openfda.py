"""openFDA: drug labels, reports of adverse events, and recalls."""

from typing import Any
from urllib.parse import urlencode

from agent.sources import Hit, Query
from agent.sources.primary import Rate
from agent.sources.primary.base import PrimarySource, counted, cue, subjects
from agent.sources.source import SourceError
from agent.text import format_date, parse_date, topic
from agent.text.messages import translatable

NAMED = cue(r"fda|openfda|faers")
EVENTS = cue(r"adverse events?|events|reports")
RECALLS = cue(r"recalls?|recalled")
LABEL = cue(r"(?:side effects|adverse (?:events|reactions)|contraindications|(?:boxed|black box) warnings?) (?:of|for)")
LABEL_WORDS = cue(r"labels?|warnings?|approved for|indications?|side effects|adverse reactions|dosage")
CUES = cue("|".join(c.pattern for c in (LABEL, NAMED, EVENTS, RECALLS, LABEL_WORDS)) + "|drugs?|reported|taking|food")
FIRST_SECTIONS = {
    "boxed_warning": "Boxed warning",
    "indications_and_usage": "Indications and usage",
    "adverse_reactions": "Adverse reactions",
    "contraindications": "Contraindications",
    "warnings_and_cautions": "Warnings and precautions",
    "warnings": "Warnings",
    "do_not_use": "Do not use",
    "ask_doctor": "Ask a doctor",
    "ask_doctor_or_pharmacist": "Ask a doctor or pharmacist",
    "when_using": "When using this product",
    "stop_use": "Stop use",
    "precautions": "Precautions",
    "drug_interactions": "Drug interactions",
    "dosage_and_administration": "Dosage and administration",
}
"""A label's other sections follow these, under their fields' names."""
NOT_PROSE = ("_table", "spl_product_data_elements")


class OpenFda(PrimarySource):
    name, title = "openfda", "openFDA"
    address = "https://api.fda.gov"
    rates = (Rate(240, 60), Rate(1000, 86400))
    usage = 'a drug name, for its US label; add "events" for reported side effects, or "recalls" (also of food)'

    def sites(self) -> list[str]:
        return ["api.fda.gov", "dailymed.nlm.nih.gov"]

    def route(self, question: str) -> list[str]:
        named = NAMED.search(question) and not question.lower().startswith(("which", "who", "why"))
        if named and RECALLS.search(question):
            ending = " recalls"
        elif (named or LABEL.search(question)) and EVENTS.search(question):
            ending = " events"
        elif LABEL.search(question) or (named and LABEL_WORDS.search(question)):
            ending = ""
        else:
            return []
        return [subject + ending for subject in subjects(question, CUES)]

    async def find(self, query: Query) -> list[Hit]:
        if not (product := topic(query.text, CUES)):
            return []
        if RECALLS.search(query.text):
            return [hit for kind in ("drug", "food") for hit in await self._recalls(kind, product, query)]
        return await (self._events(product) if EVENTS.search(query.text) else self._label(product))

    async def _results(self, path: str, params: dict[str, str]) -> list[Any]:
        try:
            return (await self.get_json(path, params))["results"]
        except SourceError as error:
            if error.failure.kind == "not_found":  # Its way of saying that nothing matches.
                return []
            raise

    async def _label(self, drug: str) -> list[Hit]:
        # Whole names first, or "metformin" would give the label of some combination that contains it.
        spellings = dict.fromkeys([drug.upper(), drug.title(), drug])
        exact = [f'openfda.{field}_name.exact:"{name}"' for field in ("brand", "generic") for name in spellings]
        for search in (" ".join(exact), f'openfda.brand_name:"{drug}" openfda.generic_name:"{drug}"'):
            params = {"search": search, "sort": "effective_time:desc", "limit": "1"}
            if labels := await self._results("/drug/label.json", params):
                return [self._label_hit(labels[0])]
        return []

    def _label_hit(self, label: Any) -> Hit:
        known_as = [name for field in ("brand_name", "generic_name") for name in label["openfda"].get(field, [])]
        name = ", ".join(dict.fromkeys(map(str.title, known_as)))
        lines = []
        for key in dict.fromkeys([*FIRST_SECTIONS, *label]):
            if isinstance(label.get(key), list) and not key.endswith(NOT_PROSE):
                heading = FIRST_SECTIONS.get(key) or key.removeprefix("spl_").replace("_", " ").capitalize()
                lines += [heading, *label[key]]
        url = f"https://dailymed.nlm.nih.gov/dailymed/drugInfo.cfm?setid={label['set_id']}"
        return self.hit(url, f"US label of {name}", lines)

    async def _events(self, drug: str) -> list[Hit]:
        params = {
            "search": f'patient.drug.medicinalproduct:"{drug}"',
            "count": "patient.reaction.reactionmeddrapt.exact",
            "limit": "10",
        }
        if not (counts := await self._results("/drug/event.json", params)):
            return []
        reactions = [(row["term"].lower(), counted(row["count"], "report")) for row in counts]
        lines = [
            f"The adverse event most often reported to the FDA with {drug} is {reactions[0][0]} ({reactions[0][1]}).",
            *(f"The FDA has {reports} of {reaction} in people taking {drug}." for reaction, reports in reactions[1:]),
        ]
        url = f"{self.address}/drug/event.json?{urlencode(params)}"
        return [
            self.hit(
                url, f"FDA adverse event reports: {drug}", lines, labels=[translatable("reports do not show cause")]
            )
        ]

    async def _recalls(self, kind: str, product: str, query: Query) -> list[Hit]:
        path = f"/{kind}/enforcement.json"
        search = f'(product_description:"{product}" recalling_firm:"{product}")'
        search += f" AND report_date:[20040101 TO {query.today:%Y%m%d}]"
        hits = []
        for recall in await self._results(path, {"search": search, "sort": "report_date:desc", "limit": "5"}):
            firm, number, began = recall["recalling_firm"], recall["recall_number"], recall["recall_initiation_date"]
            when = f" on {format_date(day)}" if (day := parse_date(began)) else ""
            lines = [
                f"{firm} began a recall{when} of: {recall['product_description']}",
                f"The reason for the {product} recall by {firm} is: {recall['reason_for_recall']}",
                f"The FDA rates the {product} recall by {firm} {recall['classification']}; it is {recall['status']}.",
            ]
            url = f"{self.address}{path}?" + urlencode({"search": f'recall_number:"{number}"'})
            hits.append(self.hit(url, f"FDA recall {number}", lines, published=parse_date(recall["report_date"])))
        return hits
