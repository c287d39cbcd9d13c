"""What every reader of XML needs."""

from lxml import etree


def parse(data: bytes, encoding: str | None = None) -> etree._Element:
    """An encoding overrides the one that the data declares."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, encoding=encoding)
    return etree.fromstring(data, parser)


def name_of(element: etree._Element) -> str:
    """Without its namespace."""
    return str(element.tag).rpartition("}")[2]
