"""Says what given pages are about, without a model: by their opening sentences."""

from agent.research.actions import OVERVIEW, Decision
from agent.research.draft import Draft, Statement
from agent.research.messages import translate
from agent.research.state import State
from agent.text import split_sentences, terms

SENTENCES = 4


def summarise(state: State) -> Decision:
    read = [result for result in state.results_for(OVERVIEW) if result.passages]
    statements = []
    for result in read:
        passages = list(map(state.passage, result.passages))
        sentences = [(sentence, passage) for passage in passages for sentence in split_sentences(passage.text)]
        whole = [(sentence, p) for sentence, p in sentences if sentence[-1] in ".。" and len(terms(sentence)) > 3]
        for sentence, passage in (whole or sentences)[: max(1, SENTENCES // len(read))]:
            statements.append(Statement(text=sentence, passages=[passage.number]))
    draft = Draft(status="answered" if statements else "not_found", statements=statements, extractive=True)
    draft.notes = [translate("opening_only", state.question)] if statements else []
    return Decision(thought="Give the opening of each page.", draft=draft)
