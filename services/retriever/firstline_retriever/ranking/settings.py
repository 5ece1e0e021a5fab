"""The numbers that decide what is returned."""

from pydantic import Field

from firstline.runtime.settings import CallerSettings, OrderRefSettings


class RankingSettings(CallerSettings, OrderRefSettings):
    # The host:port of the reranker.
    reranker_address: str = "127.0.0.1:50054"
    # The wait for the reranker. It allows for a full queue there, and leaves time to answer from the fused order.
    reranker_timeout: float = Field(default=8, gt=0)

    # What the customer's earlier messages weigh in BM25, against 1 for this one. More drags in old subjects. For an
    # embedder with no conversation adapter, this and the next three settings also make the search's vector.
    conversation_weight: float = Field(default=0.25, ge=0)
    # What the last reply weighs beside those messages. It names the subject in the documents' own words.
    reply_weight: float = Field(default=0.6, ge=0)
    # A message that stands alone gets none of that weight below this cosine to the conversation.
    new_subject_below: float = 0.1
    # It gets all of that weight above this cosine.
    same_subject_above: float = 0.3
    # In BM25, the words that were added to make the question stand alone.
    context_word_weight: float = Field(default=0.6, ge=0)

    # How many hits each ranker gives to fusion. They are only ids and scores, so depth is cheap.
    article_depth: int = Field(default=100, ge=1)
    # The same for tickets.
    ticket_depth: int = Field(default=20, ge=1)
    # How many of those fusion picks, to be read from MongoDB. No more passages than this can be returned.
    article_candidates: int = Field(default=50, ge=1)
    # The same for tickets.
    ticket_candidates: int = Field(default=10, ge=1)
    # The weight in rank fusion of vector search, which finds paraphrases.
    vector_weight: float = Field(default=1, ge=0)
    # The weight in rank fusion of BM25, which finds codes and names.
    bm25_weight: float = Field(default=0.7, ge=0)
    # A ticket's weight against 1 for an article. An article was written to be read by anyone, and a ticket for one
    # customer.
    ticket_weight: float = Field(default=0.8, ge=0)
    # Products change: a ticket's weight halves in this many days.
    ticket_half_life_days: float = Field(default=180, gt=0)

    # Each ranker's best few are candidates whatever fusion makes of them, so BM25 can bring in what vectors missed.
    ranker_places: int = Field(default=2, ge=0)

    # The most passages that are reranked, which is most of a search's cost.
    shortlist: int = Field(default=6, ge=1, le=256)
    # A passage is reranked only if its merit is within this of the best, so an easy question costs less.
    shortlist_reach: float = Field(default=2, ge=0)
    # So many of the best tickets are reranked however far behind they are.
    ticket_places: int = Field(default=1, ge=0)

    # What the oldest ticket loses in the final order. It decides a tie, and does not undo a clear lead.
    age_logits: float = Field(default=4, ge=0)
    # What a passage in a fallback locale loses in the same way.
    locale_logits: float = Field(default=2, ge=0)

    # The score from which confidence is strong. Calibration puts its thresholds at these defaults.
    strong_confidence: float = Field(default=0.6, gt=0, le=1)
    # The score from which confidence is weak. Below it there is none.
    weak_confidence: float = Field(default=0.45, gt=0, le=1)
    # An excerpt stops growing at about 200 words. Steps, code and tables are kept whole regardless.
    excerpt_characters: int = Field(default=1200, ge=1)
