"""Decodes as a browser does, and overrules a label that the bytes contradict."""

import codecs
import re

import webencodings

_BOMS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_DECLARED = re.compile(rb"""<(?:meta[^<>]{0,200}?charset|\?xml[^<>]{0,100}?encoding)\s*=[\s"']*+([\w:.-]+)""", re.I)
_SUPERSETS = {"gbk": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949", "big5": "big5hkscs"}
_WESTERN = "cp1252"
_HAN = (
    "[的一是不了在人有我他中上大和地到以要就出可也生能而子得下自之年作用行所家事成方多去法如都同面起定天分好"
    "小部其主理本前日月新市公司这个们来为国说时会对发后经学现這個們來為國說時會對發後經學現，。]"
)
# The most frequent letters of the languages that each encoding serves. Wrongly decoded bytes seldom give them.
_FREQUENT = {
    "gb18030": _HAN,
    "big5hkscs": _HAN,
    "cp932": "[ぁ-んァ-ヶー、。]",
    "euc_jp": "[ぁ-んァ-ヶー、。]",
    "cp949": "[이다는의에을를하가고지한로기서은사대도리자시수어나인정일니습있해국것들으전부상적과]",
    "cp1251": "[оеаинтсрвлі]",
    "koi8_r": "[оеаинтсрвл]",
    "cp1253": "[αοετινσςηάέίόπρ]",
    "cp1255": "[יוהלאמרתב]",
    "cp1256": "[اليمونرتبة]",
    "cp874": "[านรอกเงมย่้ัี]",
}


def decode(data: bytes, content_type: str = "") -> str:
    for mark, name in _BOMS.items():
        if data.startswith(mark):
            return data.decode(name, "replace")
    labels = _labels(data, content_type)
    if data.isascii() and "iso2022_jp" not in labels:
        return data.decode("ascii")
    # Other encodings hardly ever form valid UTF-8 by chance, so this outranks any label.
    for name in ("iso2022_jp",) if data.isascii() else ("utf-8", *labels):
        text = data.decode(name, "replace")
        if _is_sound(text, name) and (name != _WESTERN or len(labels) == 1):
            return text
    return data.decode(_detect(data), "replace")


def _labels(data: bytes, content_type: str) -> list[str]:
    header = re.search(r"""charset\s*=\s*["']?([\w:.-]+)""", content_type, re.IGNORECASE)
    declared = _DECLARED.search(data[:16_384])
    names = []
    for label in (header and header[1], declared and declared[1].decode()):
        encoding = webencodings.lookup(label) if label else None
        if encoding and not encoding.name.startswith(("utf-", "x-user", "replacement")):
            names.append(_SUPERSETS.get(encoding.name) or encoding.codec_info.name)
    return list(dict.fromkeys(names))


def _is_sound(text: str, name: str) -> bool:
    foreign = len(text) - len(text.encode("ascii", "ignore"))
    if text.count("\ufffd") > foreign * (0.3 if name == "utf-8" else 0.02):
        return False
    return name != _WESTERN or not _is_other_script(text)


def _is_other_script(western: str) -> bool:
    """Latin languages have an accented letter here and there; other scripts read as Latin give runs of them."""
    runs = re.findall(r"[^\x00-\x7f\xa0]+", western[:500_000])
    return sum(len(run) for run in runs if len(set(run)) > 2) > sum(map(len, runs)) * 0.4


def _detect(data: bytes) -> str:
    sample = re.sub(rb"(?<=[\x00-\x7f]{2})[\x00-\x7f]{20,}", b" ", data[:500_000])[:20_000]
    if not _is_other_script(sample.decode(_WESTERN, "replace")):
        return _latin(sample)

    def likeness(name: str) -> float:
        text = sample.decode(name, "replace")
        foreign = len(text) - len(text.encode("ascii", "ignore"))
        return (len(re.findall(_FREQUENT[name], text)) - 3 * text.count("\ufffd")) / max(foreign, 1)

    return max(_FREQUENT, key=likeness)


def _latin(sample: bytes) -> str:
    """Central European letters fall on signs that Western text never has inside a word."""
    return "cp1250" if len(re.findall(rb"[a-z][\xb3\xb9\xbf\x9d\x9f\xbe][a-z]", sample)) > 1 else _WESTERN
