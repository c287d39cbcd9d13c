"""Shapes web queries by what kind of page would answer the question."""

import re
from typing import NamedTuple

from agent.passage import SourceType
from agent.sources.reddit import without_reddit
from agent.text import HAN, keywords, one_line, topic, without_addresses

LONGEST_QUERY = 300


class QueryTemplate(NamedTuple):
    cue: re.Pattern[str]
    english: tuple[str, ...]
    chinese: tuple[str, ...]


def _template(cue: str, english: tuple[str, ...], chinese: tuple[str, ...]) -> QueryTemplate:
    return QueryTemplate(re.compile(cue, re.IGNORECASE), english, chinese)


COMPARISON = _template(
    r"\b(?:compares?|comparisons?|vs|versus|differences? between|"
    r"(?:better|faster|cheaper|worse) than(?! .{0,80}\b(?:thought|expected|ever|usual)\b)|"
    r"which is (?:better|faster)|alternatives? to|pros and cons|stacks? up)\b|对比|比较|区别|哪个好",
    ("benchmark comparison", "independent technical review"),
    ("对比 评测", "基准测试"),
)
PRICE = _template(
    r"\b(?:pricing|(?<!stock )(?<!share )price of|how much (?:does|do) (?=.{0,200}\b(?:cost|charge)\b)|"
    r"(?:costs?|prices?) per)\b|\bprice\W*$|多少钱|售价|定价",
    ("official pricing",),
    ("官网 价格",),
)
OPINION = _template(
    r"\b(?:(?:people|users|developers|devs|customers|owners|community|everyone) "
    r"(?:say|saying|think|thinks|thinking|feel|like|dislike|complain|complaining|react|reacting)|"
    r"opinions? (?:on|of|about)|(?:user|customer) (?:reviews?|feedback|complaints)|feedback (?:on|about)|"
    r"reactions? to|experiences? with|complaints about|worth (?:it|buying)|any good)\b|口碑|评价|怎么看|吐槽|用户反馈",
    ("user experience forum discussion", "review problems"),
    ("用户 评价 论坛", "使用体验 知乎"),
)
HOW_TO = _template(
    r"^how (?:do|can|should) (?:i|we|you)\b|^how to\b|\b(?:api|rate) limits?\b"
    r"|怎么(?:用|配置|安装)|如何(?:使用|配置|安装)",
    ("official documentation",),
    ("官方文档",),
)
SCIENCE = _template(
    r"\b(?:side effects?|clinical trials?|efficacy|(?:research|science|studies|evidence) (?:says?|shows?))\b"
    r"|副作用|疗效",
    ("systematic review study",),
    ("研究 综述",),
)
RELEASE = _template(
    r"\b(?:what(?:['’]s| is) new (?:in|with)|latest (?:version|release)|changelog)\b|最新版本|更新了什么",
    ("release notes announcement",),
    ("发布 更新日志",),
)
LIMIT = _template(
    r"\b(?:max(?:imum)?|limits?|quotas?|cap)\b|\bhow (?:many|big|large|long)\b(?=.{0,80}\b(?:can|allowed)\b)|上限",
    ("limits quotas",),
    ("限制 配额",),
)
TEMPLATES = (COMPARISON, PRICE, OPINION, HOW_TO, LIMIT, SCIENCE, RELEASE)
ANY_CUE = re.compile("|".join(template.cue.pattern for template in TEMPLATES), re.IGNORECASE)

# In the order in which a missing kind of source is looked for.
KIND_WORDS: dict[SourceType, tuple[str, str]] = {
    "official": ("official statement", "官方 公告"),
    "news": ("news report", "新闻 报道"),
    "academic": ("study", "研究"),
    "community": ("forum discussion", "论坛 讨论"),
    "vendor": ("official site", "官网"),
}
POLITENESS = re.compile(
    r"^(?:(?:hi|hey|hello|please|pls)\b[\s,!]*|(?:can|could|would) you (?:please )?(?:tell me|find out|look up|check) |"
    r"(?:do you know|i(?:['’]d| would) like to know|i want to know|tell me|find out) |请问|帮我查一下)+",
    re.IGNORECASE,
)


def _bare_question(question: str) -> str:
    text = without_addresses(question)
    text = (POLITENESS.sub("", text) or text).strip("?？ ")
    if len(text) <= LONGEST_QUERY:
        return text
    words = " ".join(keywords(text))
    return words if len(words) <= LONGEST_QUERY else words[: LONGEST_QUERY + 1].rsplit(" ", 1)[0][:LONGEST_QUERY]


def is_too_long(question: str) -> bool:
    """Whether even its keywords are too long for a query."""
    return len(" ".join(keywords(question))) > LONGEST_QUERY


def shape_queries(question: str) -> list[str]:
    """Web queries, best first: the question itself, those from matching templates, then its bare keywords."""
    asked = _bare_question(question) or one_line(question)
    if (rest := without_reddit(asked)) != one_line(asked) and (subject := topic(rest, ANY_CUE)):
        # Reddit's pages would fill the results, and none of them can be read.
        return [*(f"{subject} {end}" for end in (OPINION.chinese if HAN.search(asked) else OPINION.english)), subject]
    subject = topic(asked, ANY_CUE)
    matching = [template for template in TEMPLATES if subject and template.cue.search(asked)]
    endings = [template.chinese if HAN.search(asked) else template.english for template in matching]
    # Every template gets its first query before any gets its second.
    shaped = [f"{subject} {each[rank]}" for rank in (0, 1) for each in endings if rank < len(each)]
    queries = {query.casefold(): query for query in [asked, *shaped, " ".join(keywords(asked))] if query}
    return list(queries.values())


def wants_judgement(question: str) -> bool:
    """Whether it asks for a comparison or for opinions, which no table of facts can give."""
    return any(template.cue.search(question) for template in (COMPARISON, OPINION))


def other_kind_query(question: str, short_answer: str, seen: set[SourceType]) -> str:
    """A query that checks an answer against a kind of source that is not in `seen`."""
    short_answer = short_answer if short_answer not in ("Yes", "No") and len(short_answer.split()) <= 4 else ""
    asked = without_reddit(_bare_question(question))
    suited: dict[SourceType, QueryTemplate] = {"academic": SCIENCE, "vendor": PRICE, "community": OPINION}
    order = [*(kind for kind, template in suited.items() if template.cue.search(asked)), *KIND_WORDS]
    english, chinese = KIND_WORDS[next((kind for kind in order if kind not in seen), "official")]
    return " ".join([*keywords(f"{short_answer} {asked}"), chinese if HAN.search(asked) else english])
