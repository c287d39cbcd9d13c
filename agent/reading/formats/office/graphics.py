"""Charts as tables of their data, and SmartArt as a list. Word and PowerPoint save them alike."""

from collections import defaultdict

from agent.reading.formats.office.markup import A, Element, attribute
from agent.reading.formats.office.number_formats import shower
from agent.reading.formats.xml_tree import name_of
from agent.reading.grid import Grid

Points = dict[int, str]


def chart_table(space: Element) -> Grid:
    """A row for each category and a column for each series, from the values that are saved with the chart."""
    from_1904 = space.find("{*}date1904") is not None and attribute(space, "{*}date1904", "val", "1") in ("1", "true")
    names: list[str] = []
    rows: dict[tuple[str, int], dict[int, str]] = defaultdict(dict)
    for series in space.iter("{*}ser", "{*}series"):
        name = " ".join(value.text or "" for value in series.iterfind("{*}tx//{*}v"))
        data = {name_of(child): child for child in series}
        if (data_id := attribute(series, "{*}dataId", "val")).isdigit():  # a waterfall or another newer chart
            dimensions = space.iterfind(f"{{*}}chartData/{{*}}data[@id='{data_id}']/*")
            data = {"cat" if dimension.get("type") == "cat" else "val": dimension for dimension in dimensions}
        categories = _points(data.get("cat", data.get("xVal")), "", from_1904)
        label_format = attribute(series, "{*}dLbls/{*}numFmt[@sourceLinked='0']", "formatCode")
        for part in filter(data.__contains__, ("val", "yVal", "bubbleSize")):
            seen: dict[str, int] = defaultdict(int)
            values = _points(data[part], label_format, from_1904)
            for index in sorted(categories.keys() | values.keys()):
                category = categories.get(index, "" if categories else str(index + 1))
                seen[category] += 1
                rows[category, seen[category]][len(names)] = values.get(index, "")
            names.append(f"{name} (size)" if part == "bubbleSize" else name)
    body = [[category, *(row.get(column, "") for column in range(len(names)))] for (category, _), row in rows.items()]
    corner = _titles(space, ".//{*}catAx/{*}title") or _titles(space, ".//{*}dateAx/{*}title")
    title, axes = _titles(space, "{*}chart/{*}title"), _titles(space, ".//{*}valAx/{*}title")
    caption = " ".join(filter(None, [f"Chart: {title}" if title else "Chart", axes and f"({axes})"]))
    return Grid([[corner, *names], *body], header_rows=1, header_columns=1, caption=caption)


def _titles(space: Element, path: str) -> str:
    lines = (line for title in space.iterfind(path) for line in title.iter(f"{A}p", "{*}v"))
    return " ".join(
        dict.fromkeys(filter(None, (line.text if name_of(line) == "v" else text_of(line) for line in lines)))
    )


def _points(source: Element | None, code: str, from_1904: bool) -> Points:
    if source is None:
        return {}
    is_numeric = next(source.iter("{*}numCache", "{*}numLit", "{*}numDim"), None) is not None
    code = code or source.findtext(".//{*}formatCode") or attribute(source, "{*}lvl", "formatCode")
    points: Points = {}
    for depth, level in enumerate(source.findall(".//{*}lvl") or [source]):
        texts = {}
        for point in level.iter("{*}pt"):
            text = point.findtext("{*}v", point.text or "").strip()
            is_number = is_numeric and text.lstrip("-")[:1].isdigit()
            show = shower(point.get("formatCode", code), from_1904)
            texts[int(point.get("idx", 0))] = show(float(text)) if is_number else text
        if not depth:
            points = texts
            continue
        # An outer category, such as a year over its quarters, is given for the first of them only.
        outer = ""
        for index in sorted(points):
            outer = texts.get(index, outer)
            points[index] = f"{outer} {points[index]}"
    return points


def diagram_items(model: Element) -> list[tuple[str, int]]:
    """Each text with its level, as in SmartArt's text pane."""
    points = {point.get("modelId"): point for point in model.iterfind("{*}ptLst/{*}pt")}
    children = defaultdict(list)
    for link in sorted(model.iterfind("{*}cxnLst/{*}cxn"), key=lambda link: -int(link.get("srcOrd", 0))):
        if link.get("type", "parOf") == "parOf":
            children[link.get("srcId")].append(link.get("destId"))
    waiting = [(name, 0) for name, point in reversed(points.items()) if point.get("type") == "doc"]
    items = []
    while waiting or points:
        name, level = waiting.pop() if waiting else (next(iter(points)), 1)
        if (point := points.pop(name, None)) is not None:
            items.append((" ".join(map(text_of, point.iter(f"{A}p"))).strip(), max(level, 1)))
            waiting += [(child, level + 1) for child in children[name]]
    return [item for item in items if item[0]]


def text_of(paragraph: Element) -> str:
    return "".join(" " if node.tag == f"{A}br" else node.text or "" for node in paragraph.iter(f"{A}t", f"{A}br"))
