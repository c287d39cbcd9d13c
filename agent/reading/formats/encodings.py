"""Decodes as a browser does, and overrules a label that the bytes contradict.

No library does both: chardet ignores the header and can read "£27" as "Ł27", and w3lib believes any label.
"""

import codecs
import re

import webencodings

_BOMS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_DECLARED = re.compile(rb"""<(?:meta[^<>]{0,200}?charset|\?xml[^<>]{0,100}?encoding)\s*=[\s"']*+([\w:.-]+)""", re.I)
_SUPERSETS = {"gbk": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949", "big5": "big5hkscs"}
_WESTERN = "cp1252"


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
        if _fits(text, name) and (name != _WESTERN or len(labels) == 1):
            return text
    import chardet  # slow to load, and nearly all text is UTF-8

    # chardet would believe the label that was just found wrong, and long scripts would crowd out the text.
    sample = re.sub(rb"(?<=[\x00-\x7f]{50})[\x00-\x7f]{100,}(?=[\x00-\x7f]{50})", b" ", _DECLARED.sub(b"", data))
    found = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)
    return data.decode(found["encoding"] or _WESTERN, "replace")


def _labels(data: bytes, content_type: str) -> list[str]:
    header = re.search(r"""charset\s*=\s*["']?([\w:.-]+)""", content_type, re.IGNORECASE)
    declared = _DECLARED.search(data[:16_384])
    names = []
    for label in (header and header[1], declared and declared[1].decode()):
        encoding = webencodings.lookup(label) if label else None
        if encoding and not encoding.name.startswith(("utf-", "x-user", "replacement")):
            names.append(_SUPERSETS.get(encoding.name) or encoding.codec_info.name)
    return list(dict.fromkeys(names))


def _fits(text: str, name: str) -> bool:
    foreign = len(text) - len(text.encode("ascii", "ignore"))
    if text.count("\ufffd") > foreign * (0.3 if name == "utf-8" else 0.02):
        return False
    # Any bytes decode as Western. Its languages have an accent here and there, while other scripts give runs of them.
    runs = re.findall(r"[^\x00-\x7f\xa0]+", text[:500_000]) if name == _WESTERN else []
    return sum(len(run) for run in runs if len(set(run)) > 2) <= sum(map(len, runs)) * 0.4
