"""Recognises pages that are served instead of the one asked for: bot checks, logins, paywalls and soft 404s.

An article may be about any of these, so a phrase counts only on a page with little else to read, and only
where it addresses the visitor: as the whole title, or at the start of a short paragraph's sentence.
"""

import re

from agent.reading.errors import ReadError
from agent.reading.html.blocks import Block, Outline
from agent.reading.html.structured import StructuredData
from agent.reading.html.tree import Element
from agent.text.messages import translatable

_SHORT = 700
_TEASER = 1500
_LONG_TEASER = 3500
"""Sizes of main text, in bytes, below which each kind of wall is believed."""
_LONGEST_NOTICE = 300
_TITLE_PARTS = re.compile(r"\s[-–—·:]\s|[|｜_»]")


def _title(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\W*+(?:(?:oops|sorry|whoops|uh.oh)\W++)?(?:{phrases})\W*+", re.IGNORECASE)


def _notice(phrases: str) -> re.Pattern[str]:
    opening = r"(?:^|(?<=[.!?,] )|(?<=[。！，]))(?:please |sorry,? |we(?:'re| are) sorry,? (?:but )?)?"
    return re.compile(rf"{opening}(?:{phrases})", re.IGNORECASE)


_BOT_TITLE = _title(  # bounded
    r"just a moment|attention required|(?:human|security|bot) (?:verification|check)|robot check|captcha|one more step"
    r"|are you (?:a )?(?:robot|human)|verify(?:ing)? (?:that )?you(?: are|'re) (?:a )?human|pardon our interruption"
    r"|checking your browser|ddos-guard|client challenge|making sure you're not a bot|robot or human"
    r"|vercel security checkpoint|access to this page has been denied|(?:百度)?安全验证|人机验证|验证码"
)
_BOT_NOTICE = _notice(
    r"(?:verify|verifying|confirm|prove)(?: that)? you(?: are|'re) (?:a human|human|not a (?:ro)?bot)"
    r"|checking (?:your browser|if the site connection)|enable javascript and cookies to continue"
    r"|(?:complete|solve) the (?:security check|captcha|challenge)|press (?:&|and) hold to confirm"
    r"|our systems have detected unusual traffic|we've detected unusual activity|enable js and disable any ad"
    r"|(?:enter|type) the characters you see|request unsuccessful\. incapsula|请完成(?:下[方列])?(?:安全)?验证"
)
_DENIED_TITLE = _title(  # bounded
    r"access denied|(?:403\W*)?forbidden|you have been blocked|request (?:blocked|rejected)"
)
_GONE_TITLE = _title(  # bounded
    r"(?:(?:error )?(?:404|410)(?: error)?\W*)?(?:(?:this |that |the )?(?:page|file|article|post|content|product) )?"
    r"(?:(?:was |is )?not found|(?:can(?:no|')t|could(?: not|n't)) be found|does(?: not|n't) exist"
    r"|(?:is )?no longer (?:available|exists))(?:\W*(?:error )?404)?|(?:error )?404(?: error| page)?|nothing found"
    r"|(?:404\W*)?(?:seite nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada|страница не найдена"
    r"|页面不存在|页面未找到|找不到[网页][页面]|ページが見つかりません)"
)
_GONE_NOTICE = _notice(
    r"(?:the|this|that) (?:requested )?(?:page|article|url)(?: (?:that )?you(?:'re| are| were|'ve| have)? "
    r"(?:looking for|requested|tried to \w+))? (?:does(?: not|n't) exist|(?:can(?:no|')t|could(?: not|n't)) be found"
    r"|(?:was|is) not found|(?:is )?no longer (?:available|exists)|(?:may|might) have been (?:re)?moved)"
    r"|we (?:can(?:no|')t|could(?: not|n't))(?: seem to)? find (?:the|that|this) page"
    r"|[您你](?:要|所)?(?:访问|查找)的(?:页面|内容|文章)(?:不存在|已被?删除)"
)
_LOGIN_TITLE = _title(  # bounded
    r"(?:please )?(?:log|sign) ?(?:in|on)(?: (?:to|or) [\w ]{1,30}| required)?|authentication required|members only"
    r"|anmelden|connexion|iniciar sesión|(?:用户)?登录|ログイン"
)
_LOGIN_NOTICE = _notice(
    r"(?:(?:log|sign) ?in|register|sign up|create (?:a free|an) account)(?: or [\w ]{4,25}?)? to "
    r"(?:continue|keep reading|(?:view|see|read|access) (?:this|the (?:full|rest)|more))"
    r"|you (?:must|need to|have to) (?:be (?:logged|signed) in|(?:log|sign) ?in)(?! to (?:post"
    r"|comment|reply|vote|rate))"
    r"(?: to (?:view|see|read|access|continue)|\W*$)|请先?登录后(?:查看|继续|访问|阅读)|登录后(?:可见|查看|继续)"
)
_PAY_NOTICE = _notice(
    r"(?:subscribe|become a (?:member|subscriber)|upgrade|start (?:a|your) (?:free )?trial)[\w ]{0,25}? to "
    r"(?:continue|keep reading|unlock|read (?:this|the (?:full|rest|whole)|on))"
    r"|to (?:continue|keep) reading[\w ]{0,20},? (?:please )?(?:subscribe|become a)|continue reading with a"
    r"|this (?:article|story|content|post) is (?:only )?(?:available |reserved "
    r"|exclusive(?:ly)? )?(?:only )?(?:for|to) "
    r"(?:our )?(?:paid |paying |premium )?(?:subscribers|members)|you(?:'ve| have) (?:reached|used|read) [\w ]{0,30}"
    r"(?:free (?:articles?|stories)|article limit)|already a subscriber\?|jetzt abonnieren und weiterlesen"
    r"|(?:cet )?article (?:est )?réservé aux abonnés|(?:订阅|付费)后(?:继续|即可|可)?(?:阅读|查看)|この記事は有料"
)


def raise_for_wall(root: Element, outline: Outline, main: list[Block], title: str, data: StructuredData) -> None:
    size = sum(len(block.text.encode()) for block in main if block.linked < len(block.text) / 2)
    if size >= _LONG_TEASER:
        return
    shown = [block for block in outline.blocks if not block.box.hidden]
    headline = next((block.text for block in shown if block.box.element.tag == "h1"), "")
    titles = [_normal(part) for text in (title, headline) for part in (text, *_TITLE_PARTS.split(text))]
    notices = [block for block in shown if len(block.text) < _LONGEST_NOTICE]

    def titled(phrases: re.Pattern[str]) -> bool:
        return size < _TEASER and any(phrases.fullmatch(title) for title in titles if len(title) < _LONGEST_NOTICE)

    def says(phrases: re.Pattern[str], below: int) -> bool:
        return size < below and any(phrases.search(_normal(block.text)) and not block.in_margin for block in notices)

    if titled(_BOT_TITLE) or says(_BOT_NOTICE, _SHORT):
        raise ReadError("bot_check", translatable("the site asks visitors to prove that they are human"))
    if titled(_DENIED_TITLE):
        raise ReadError("blocked", translatable("the site denied access"))
    if titled(_GONE_TITLE) or says(_GONE_NOTICE, _SHORT):
        raise ReadError("not_found", translatable("the site says that this page does not exist"))
    paid = is_for_subscribers(data)
    if (paid and size < _SHORT) or says(_PAY_NOTICE, _LONG_TEASER if paid else _TEASER):
        raise ReadError("paywall", translatable("the page is for subscribers"))
    password = bool(root.xpath("//input[translate(@type, 'PASWORD', 'pasword') = 'password']"))
    only_a_form = password and size < _SHORT and not any(len(block.text.encode()) > 120 for block in main)
    if only_a_form or (titled(_LOGIN_TITLE) and (password or size < _SHORT / 2)) or says(_LOGIN_NOTICE, _SHORT):
        raise ReadError("login_wall", translatable("the page needs a login"))


def is_for_subscribers(data: StructuredData) -> bool:
    marked = any(str(thing.get("isAccessibleForFree")).lower() == "false" for thing in data.things)
    return marked or data.first("article:content_tier").lower() == "locked"


def _normal(text: str) -> str:
    return text.replace("’", "'").strip()
