"""Table rows in words."""

from agent.passage import Passage


def rows_as_sentences(passage: Passage) -> str:
    """Each cell beside its row's name and its column's: "The Price of Pro is $20"."""
    header = [cell.strip() for cell in passage.heading.split("\t")]
    sentences = []
    for line in passage.text.split("\n"):
        name, *cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) == 1:  # A list of properties, often without a header.
            sentences.append(f"The {name.rstrip(':')} is {cells[0]}.")
        elif not cells or len(cells) + 1 != len(header):
            sentences.append(line.replace("\t", ", "))
        elif [name, *cells] != header:
            pairs = zip(header[1:], cells, strict=True)
            sentences += [f"The {column} of {name} is {cell}." for column, cell in pairs if cell]
    return " ".join(sentences) or passage.text
