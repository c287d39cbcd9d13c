"""Words, sentences, dates, numbers, similarity and addresses: one implementation of each."""

from agent.text.addresses import (
    addresses_in,
    bare_site,
    canonical_address,
    domain_of,
    host_of,
    ip_literal,
    is_web_address,
    on_site,
    parse_address,
    path_parts,
    without_addresses,
)
from agent.text.arithmetic import arithmetic_in, evaluate, format_number, tree_of, value_of, without_units
from agent.text.citations import CITATION, without_markers
from agent.text.date_sums import DateSum, Span, date_sum
from agent.text.dates import (
    EDIT_DATE_MARGIN,
    TIME_OF_DAY,
    WEEKDAY,
    find_dates,
    find_publication_date,
    format_date,
    is_month_or_day,
    month_numbers,
    parse_date,
    parse_typed_date,
    publication_date,
    years_in,
)
from agent.text.figures import Figure, Reading, find_figures
from agent.text.language import HAN, SCRIPTS, all_english, language_of
from agent.text.layout import Piece, fenced, outside_code, pieces_of
from agent.text.lines import (
    clean_code,
    ends_sentence,
    is_log_line,
    is_record,
    one_line,
    paragraphs_of,
    pieces,
    shortened,
    without_controls,
)
from agent.text.numbers import Number, find_values
from agent.text.public_hosts import is_public, is_public_host
from agent.text.quantities import Quantity, quantities_in, unit_after
from agent.text.relative_dates import RelativeDate, relative_dates, with_periods_named
from agent.text.search_words import keywords, names, topic
from agent.text.sentences import line_spans, sentence_spans, split_sentences
from agent.text.similarity import bm25, coverage, overlap, rarities, rarity, shares_wording, shingles, term_overlap
from agent.text.units import Unit, unit_of
from agent.text.value_matching import NumberIndex, unmatched_values
from agent.text.word_frequency import EVERYDAY, FAMILIAR, RARE, usual_case, zipf_frequency
from agent.text.words import (
    STOP_WORDS,
    UNSPACED,
    UNSPACED_CHARACTER,
    fold,
    letters_and_digits,
    mentions,
    normalized,
    spells,
    stem,
    terms,
    uncached_terms,
)
