from agent.text.addresses import addresses_in as addresses_in
from agent.text.addresses import without_addresses as without_addresses
from agent.text.citations import without_markers as without_markers
from agent.text.lines import shortened as shortened
from agent.text.words import mentions as mentions
