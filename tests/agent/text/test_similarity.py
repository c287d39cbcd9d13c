from collections import Counter

from agent.text.similarity import bm25, shares_wording, shingles


def test_a_rare_word_and_a_short_text_rank_higher():
    texts = ["gate tide", "gate tide harbour pier wall", "gate pier", "wall"]
    scores = bm25(["gate", "tide"], [Counter(text.split()) for text in texts])
    assert scores[0] > scores[1] > scores[2] > scores[3] == 0


def test_only_long_texts_count_as_sharing_their_wording():
    short, long = shingles("The gates closed on Monday"), shingles(" ".join(map(str, range(20))))
    assert shares_wording(long, long, 0.6) and not shares_wording(short, short, 0.6)
