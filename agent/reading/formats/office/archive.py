"""The zip that an Office file is: unpacked within the limit, and mended where Office forgives what libraries do not."""

import io
import posixpath
import re
import zlib
from typing import Literal
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

from agent.reading.errors import ReadError
from agent.reading.formats.xml_tree import parse
from agent.reading.options import MEGABYTE

Application = Literal["word", "excel", "powerpoint"]
Parts = dict[str, bytes]

TYPES = "[Content_Types].xml"
DAMAGED = "the Office file or zip archive is damaged or incomplete"
_MAIN_PARTS: dict[Application, bytes] = {
    "word": rb"(?:wordprocessingml|ms-word)[\w.]*\.main\+xml",
    "excel": rb"(?:spreadsheetml|ms-excel)[\w.]*\.main\+xml",
    "powerpoint": rb"(?:presentationml|ms-powerpoint)[\w.]*\.main\+xml",
}
_OPEN_DOCUMENT = {b"text": ".docx", b"spreadsheet": ".xlsx", b"presentation": ".pptx"}
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


def unpack(data: bytes, limit_mb: float) -> Parts:
    too_large = ReadError("too_large", f"it unpacks to more than {limit_mb:g} MB (FOOTNOTE_MAX_DOWNLOAD_MB)")
    room = int(limit_mb * MEGABYTE)
    parts: Parts = {}
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > room:
                raise too_large
            for member in members:
                if member.flag_bits & 1:
                    raise ReadError("unsupported", "the zip archive needs a password")
                if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others cannot be stopped part-way
                    raise _not_office(parts)
                member.file_size = room + MEGABYTE  # the size that it declares may be false
                with archive.open(member) as packed:
                    part = packed.read(room + 1)
                if (room := room - len(part)) < 0:
                    raise too_large
                parts[member.filename.replace("\\", "/")] = part
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise ReadError("unsupported", DAMAGED) from error
    return parts


def application_of(parts: Parts) -> Application:
    for application, main_part in _MAIN_PARTS.items():
        if re.search(main_part, parts.get(TYPES, b"").replace(b"\0", b"")):
            return application
    raise _not_office(parts)


def _not_office(parts: Parts) -> ReadError:
    opendocument = re.search(rb"opendocument\.([a-z]+)", parts.get("mimetype", b""))
    if opendocument:
        detail = f"OpenDocument files are not read; save it as {_OPEN_DOCUMENT.get(opendocument[1], 'PDF')}"
    elif "xl/workbook.bin" in parts:
        detail = "binary workbooks (.xlsb) are not read; save it as .xlsx"
    elif "Index/Document.iwa" in parts:
        detail = "Pages, Numbers and Keynote files are not read; export it as .docx, .xlsx or .pptx"
    elif parts.keys() & {"word/document.xml", "xl/workbook.xml", "ppt/presentation.xml"}:
        detail = DAMAGED
    else:
        detail = "this is a zip archive, not a document; unpack it and send the files in it"
    return ReadError("unsupported", detail)


def mended(parts: Parts) -> io.BytesIO:
    """A zip again, in the usual namespaces in place of Strict's, and without references to parts that it lacks."""
    names = {name.lower(): name for name, part in parts.items() if part}
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, part in parts.items():
            if name.startswith("__MACOSX/"):
                continue
            if name.endswith((".xml", ".rels")):
                if b"<!DOCTYPE" in part[:2000].replace(b"\0", b""):
                    raise ReadError("unsupported", "the file declares XML entities, which no Office file may")
                part = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", part)
            archive.writestr(name, _with_real_targets(name, part, names) if name.endswith(".rels") and part else part)
    return file


def _with_real_targets(name: str, part: bytes, names: dict[str, str]) -> bytes:
    relationships, folder = parse(part), posixpath.dirname(posixpath.dirname(f"/{name}"))
    for relationship in list(relationships):
        if relationship.get("TargetMode") != "External":
            target = posixpath.normpath(posixpath.join(folder, relationship.get("Target", "").replace("\\", "/")))
            if found := names.get(target[1:].lower()) or names.get(unquote(target[1:]).lower()):
                relationship.set("Target", f"/{found}")
            elif relationship.get("Type", "").endswith(("/officeDocument", "/worksheet", "/slide")):
                raise ReadError("unsupported", DAMAGED)
            else:
                relationships.remove(relationship)
    return etree.tostring(relationships)
