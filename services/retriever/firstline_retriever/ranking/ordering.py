"""Orders passages by a linear model over their signals, and chooses which the reranker reads. Pure."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from firstline_retriever.ranking.fusion import Candidate
from firstline_retriever.ranking.settings import RankingSettings

# About what the fitted models give a logit, by which the settings that count in logits are converted.
ODDS_PER_LOGIT = 1 / 4
# A lead over the second passage can be known only if both were read.
LEAST_READ = 2
# The logit counts for this much less in a follow-up, so it can overturn only a smaller lead.
LEANING_REACH = 0.5


class Ranked(NamedTuple):
    candidate: Candidate
    signals: Mapping[str, float]
    # A passage whose merit is 1 higher is e times as likely to be the answer.
    merit: float


def by_merit(
    passages: Iterable[tuple[Candidate, Mapping[str, float]]], weights: Mapping[str, float], settings: RankingSettings
) -> list[Ranked]:
    """Returns the best first. Equals keep their order."""
    fixed = {"age": -settings.age_logits * ODDS_PER_LOGIT, "locale": -settings.locale_logits * ODDS_PER_LOGIT}
    weighed = sorted({**weights, **fixed}.items())
    ranked = (
        Ranked(candidate, signals, sum(weight * signals[name] for name, weight in weighed))
        for candidate, signals in passages
    )
    return sorted(ranked, key=lambda each: -each.merit)


def shortlist(ranked: Sequence[Ranked], leans: bool, settings: RankingSettings) -> list[Ranked]:
    """Returns the passages to rerank: the best tickets, and whatever could still come first."""
    tickets = [each for each in ranked if each.candidate.chunk.corpus == "tickets"][: settings.ticket_places]
    reach = settings.shortlist_reach * (LEANING_REACH if leans else 1)
    contenders = [each for each in ranked if each.merit >= ranked[0].merit - reach]
    chosen = {each.candidate: each for each in (*ranked[:LEAST_READ], *tickets, *contenders)}
    return list(chosen.values())[: settings.shortlist]
