"""What every reader of XML needs."""

from lxml import etree


def parse(data: bytes) -> etree._Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))


def name_of(element: etree._Element) -> str:
    """Without its namespace."""
    return str(element.tag).rpartition("}")[2]
