import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.reading.formats.encodings import decode

TEXTS = {
    "gbk": "港口管理局周一宣布，新的防潮闸已经建成，闸门可以在十一分钟内关闭。",
    "big5": "港口管理局週一宣布，新的防潮閘已經建成，閘門可以在十一分鐘內關閉。",
    "shift_jis": "港湾局は月曜日、新しい防潮堤が完成したと発表しました。",
    "euc-jp": "港湾局は月曜日、新しい防潮堤が完成したと発表しました。",
    "euc-kr": "항만청은 월요일에 새로운 방조제가 완성되었다고 발표했습니다.",
    "windows-1251": "Управление порта в понедельник открыло новую защитную дамбу.",
    "koi8-r": "Управление порта в понедельник открыло новую защитную дамбу.",
    "windows-1252": "Le port a inauguré lundi sa “nouvelle” barrière, qui a coûté 412 M€.",
    "utf-8": "Le port a inauguré lundi sa “nouvelle” barrière, 防潮闸.",
}


@pytest.mark.parametrize("encoding", TEXTS)
@pytest.mark.parametrize(
    ("header", "meta"), [("own", ""), ("", "own"), ("", ""), ("utf-8", ""), ("iso-8859-1", ""), ("iso-8859-1", "own")]
)
def test_encodings_with_right_missing_and_wrong_labels(encoding, header, meta):
    markup = f'<meta charset="{meta.replace("own", encoding)}"><p>{TEXTS[encoding]}</p>'
    assert decode(markup.encode(encoding), f"text/html; charset={header.replace('own', encoding)}") == markup


def test_a_label_decides_where_the_bytes_could_be_either():
    markup = "<html><body><h1>Pricing</h1><p>Team plan: £27 a month</p></body></html>"
    assert decode(markup.encode("cp1252"), "text/html; charset=iso-8859-1") == markup


def test_a_byte_order_mark_outranks_labels():
    assert decode(codecs.BOM_UTF16_LE + "Größe".encode("utf-16-le"), "text/plain; charset=gbk") == "Größe"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff\ufffd")), st.sampled_from(list(TEXTS)))
def test_utf8_is_read_whatever_its_label(text, label):
    assert decode(text.encode(), f"text/plain; charset={label}") == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Zarząd portu otworzył w poniedziałek nową zaporę."),
        ("cp1254", "Liman işletmesi pazartesi günü yeni bariyeri açtı."),
        ("gbk", TEXTS["gbk"]),
    ],
)
def test_text_without_a_label_is_read_even_after_a_long_script(encoding, text):
    markup = "<script>" + "var a = 1;" * 30_000 + f"</script><p>{text}</p>"
    assert decode(markup.encode(encoding)) == markup


@pytest.mark.parametrize(
    "text", ["Ředitelem je Jiří Dvořák, který přišel v červnu.", "Biuro w Łodzi ma 40 miejsc. Cena wynosi 12 zł."]
)
def test_a_short_file_in_a_windows_code_page(text):
    assert decode(text.encode("cp1250")) == text
