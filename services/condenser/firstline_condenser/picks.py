"""Finds which of the offered options a reply picks."""

from collections.abc import Sequence

from firstline_condenser.classifier.model import Classifier, Scored
from firstline_condenser.classifier.wording import declined, opens_a_question, words

_PLACES = {
    word: place
    for place, names in enumerate(
        (
            "first 1st former top primero primera premier première erste ersten erstes primeiro primeira 一 첫",
            "second 2nd two latter middle segundo segunda deuxième seconde zweite zweiten zweites 二 두",
            "third 3rd three tercero tercera troisième dritte dritten drittes terceiro terceira 三 세",
            "fourth 4th four",
            "fifth 5th five",
        ),
        1,
    )
    for word in names.split()
}
_LAST = frozenset({"last", "bottom", "último", "última", "dernier", "dernière", "letzte"})
# These may stand around a pick without saying anything of their own.
_FILLER = frozenset(
    """a about ah an answer article choice choose for give go guess hmm i i'd i'll i'm is it it's let's like link maybe
    me mean meant my need nr number of oh ok okay on one option page pick please probably see show sounds take thank
    thanks that that's the think this to try using want was with would yeah yes you el la le les das der die o opción
    opção número nummer numéro por favor bitte 第 个 個 番 目 つ 번 째 요""".split()  # noqa: SIM905
)
_STEM = 5
# A reply in other words picks an option from this cosine, if every other option is this much further away.
_PARAPHRASE = 0.55
_LEAD = 0.15


def described_pick(tidied: str, options: Sequence[str]) -> int:
    """Returns the place of the option that an ordinal or some of its words single out, or else 0."""
    said = [word for word in words(tidied) if word not in _FILLER]
    if not said:
        return int("one" in words(tidied) and (len(options) == 1 or not {"that", "this", "the"} & set(words(tidied))))
    if len(said) == 1 and said[0] in _LAST:
        return len(options)
    if len(said) == 1 and (place := int(said[0]) if said[0].isdecimal() and len(said[0]) < 3 else _PLACES.get(said[0])):
        return place if place <= len(options) else 0
    wanted = set(map(_stem, said))
    holding = [at for at, option in enumerate(options, 1) if wanted <= set(map(_stem, words(option.casefold())))]
    return holding[0] if len(holding) == 1 else 0


async def paraphrased_pick(reply: Scored, options: Sequence[str], classifier: Classifier) -> int:
    """Returns the place of the option that a statement puts in other words, or else 0."""
    refuses = declined(reply.text) or words(reply.text)[:1] == ["not"]
    if (
        len(options) < 2
        or refuses
        or opens_a_question(reply.text)
        or reply.text.endswith("?")
        or reply.person_only >= classifier.settings.label_score / 2
    ):
        return 0
    # The sections of one article differ only in their last heading.
    vectors = await classifier.meanings.vectors(
        [classifier.tidy(option.rpartition("›")[2][:200]) for option in options]
    )
    (best, place), (second, _) = sorted(
        zip((vectors @ reply.vector).tolist(), range(1, len(options) + 1), strict=True), reverse=True
    )[:2]
    return place if best >= _PARAPHRASE and best - second >= _LEAD else 0


def _stem(word: str) -> str:
    stem = word.removesuffix("ing").removesuffix("s").removesuffix("e")[:_STEM]
    # So short a stem is some other word, as "by" is of "bye".
    return stem if len(stem) > 2 else word
