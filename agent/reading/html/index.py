"""A tree's elements by attribute and by class. One pass is far cheaper than a search for each."""

from collections import defaultdict

from agent.reading.html.tree import Element


class ElementIndex:
    def __init__(self, root: Element) -> None:
        # Holding them also spares lxml making each element's Python object anew in every later pass.
        self._elements = list(root.iter())
        self._by_attribute: dict[str, list[Element]] = defaultdict(list)
        self.by_class: dict[str, list[Element]] = defaultdict(list)
        for element in self._elements:
            for name in element.keys():  # noqa: SIM118
                self._by_attribute[name].append(element)
        for element in self._by_attribute["class"]:
            for name in element.get("class").split():
                self.by_class[name].append(element)

    def having(self, *attributes: str) -> list[Element]:
        """Those that had any of these when the index was made."""
        return list(dict.fromkeys(element for name in attributes for element in self._by_attribute.get(name, ())))

    def where(self, attribute: str, *values: str) -> list[Element]:
        return [element for element in self._by_attribute.get(attribute, ()) if element.get(attribute) in values]
