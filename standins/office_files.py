"""Word, Excel and PowerPoint files for tests."""

import io
from zipfile import ZIP_DEFLATED, ZipFile


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def zip_of(parts):
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return file.getvalue()


def parts_of(data):
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def word_of(*paragraphs):
    import docx

    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document)


def workbook_of(**sheets):
    """A sheet is its rows. A cell is a value, or a value and its number format. Text that starts with * is bold."""
    import openpyxl

    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for number, row in enumerate(rows, 1):
            for column, given in enumerate(row, 1):
                cell = sheet.cell(number, column)
                cell.value, cell.number_format = given if isinstance(given, tuple) else (given, "General")
                if str(cell.value).startswith("*"):
                    cell.value, cell.font = cell.value[1:], openpyxl.styles.Font(bold=True)
    return workbook


def excel_of(**sheets):
    return saved(workbook_of(**sheets))


def presentation_of(**slides):
    """A slide is its title and the lines of its list."""
    import pptx

    presentation = pptx.Presentation()
    for title, text in slides.items():
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
    return presentation


def powerpoint_of(**slides):
    return saved(presentation_of(**slides))
