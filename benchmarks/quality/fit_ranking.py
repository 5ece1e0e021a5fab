"""Fits the shipped models of order and confidence through the real services, and checks them on sets left out.

    python -m benchmarks.quality.fit_ranking CONVERSATIONS CLONES [--dir STATE] [--published | --multilingual] [--write]

The fit is to doc2dial's further turns, to the help centres that no adapter was trained on, and to questions about the
sample company. MTRAG's sets are only scored. For the check, a set's passages are ordered and judged again by models
fitted without it. They are still the passages that the full fit chose to rerank, and its signals of confidence.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from google.protobuf.json_format import MessageToJson

import firstline_retriever.ranking
from benchmarks.quality.help_centres import help_centres
from benchmarks.quality.public_sets import FOLDERS, ask, parser_of, show
from benchmarks.quality.sample_company import sample_company
from firstline.evaluation.fitting import READ_WIDELY, fit_confidence, fit_order, judged, on_topic, with_off_topic
from firstline.evaluation.labelled import MORE_TURNS, LabelledSet, read_set
from firstline.evaluation.trials import Trial
from firstline.inference.conversation_reranker import SUFFIX
from firstline.inference.settings import EmbeddingSettings
from firstline.v1.calibration_pb2 import Calibration, ListCalibrationsResponse
from firstline_reranker.settings import DEFAULT_MODEL
from firstline_retriever.ranking.calibrations import shipped
from firstline_retriever.ranking.confidence import RERANKER_SIGNALS, SIGNALS, UNCALIBRATED
from firstline_retriever.ranking.signals import FIRST_STAGE, ORDER

PRECISION = 0.84
PUBLISHED = DEFAULT_MODEL, EmbeddingSettings().embedding_model
DEFAULTS = DEFAULT_MODEL + SUFFIX, PUBLISHED[1]
MULTILINGUAL = (
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)
SHIPPED = Path(firstline_retriever.ranking.__file__).with_name("calibrations.json")

Runs = Mapping[str, Sequence[Trial]]


def pooled(runs: Runs, left_out: str = "") -> list[Trial]:
    return [trial for name, trials in runs.items() if name != left_out for trial in trials]


def orders(trials: Sequence[Trial]) -> Calibration:
    first_order, order = (fit_order(trials, dict.fromkeys(signals, 0)) for signals in (FIRST_STAGE, ORDER))
    return Calibration(first_order=first_order, order=order)


def reordered(trial: Trial, calibration: Calibration) -> Trial:
    def place(passage: tuple[str, Mapping[str, float]]) -> tuple[bool, float]:
        weights = calibration.order if "logit" in passage[1] else calibration.first_order
        return "logit" not in passage[1], -sum(weight * passage[1][name] for name, weight in weights.items())

    return replace(trial, documents=list(dict.fromkeys(name for name, _ in sorted(trial.passages, key=place))))


def fit(
    state: Path, sets: Mapping[str, LabelledSet], scored: Mapping[str, LabelledSet], models: tuple[str, str]
) -> list[Calibration]:
    """Returns a calibration for the two models, and one for the reranker with any embedder."""
    settings = {
        "FIRSTLINE_RERANKER_MODEL": models[0].removesuffix(SUFFIX),
        "FIRSTLINE_RERANKER_ADAPTER": str(models[0].endswith(SUFFIX)),
        "FIRSTLINE_EMBEDDING_MODEL": models[1],
    }
    named = Calibration(reranker_model=models[0], fitted_on=", ".join(sets))
    wide = {name: ask(state, each, settings | READ_WIDELY) for name, each in sets.items()}
    ordering = orders(pooled(wide))
    ordering.MergeFrom(named)
    ordering.embedding_model = models[1]
    # Only its order matters while the turns are asked again.
    stand_in = Calibration()
    stand_in.MergeFrom(UNCALIBRATED)
    stand_in.MergeFrom(ordering)
    runs = {name: ask(state, with_off_topic(each), settings, [stand_in]) for name, each in sets.items()}
    own = fit_confidence(pooled(runs), PRECISION)
    own.MergeFrom(ordering)
    any_embedder = fit_confidence(pooled(runs), PRECISION, sorted(set(SIGNALS) - set(RERANKER_SIGNALS)))
    any_embedder.MergeFrom(named)

    checks = {name: on_topic(trials) for name, trials in runs.items()}
    checks |= {name: ask(state, each, settings, [own]) for name, each in scored.items()}
    show("Each set, by the fitted models", {name: judged(trials, own) for name, trials in checks.items()})
    left_out = {}
    for name, trials in checks.items():
        order, confidence = orders(pooled(wide, name)), fit_confidence(pooled(runs, name), PRECISION)
        left_out[name] = judged([reordered(trial, order) for trial in trials], confidence)
    show("Each set, by models fitted without it", left_out)
    return [own, any_embedder]


def main() -> None:
    parser = parser_of(__doc__)
    parser.add_argument("clones", type=Path, help="the folder for the help centres' repositories")
    parser.add_argument("--published", action="store_true", help="fit the default reranker without its adapter")
    parser.add_argument("--multilingual", action="store_true", help="fit the multilingual preset, on two sets")
    parser.add_argument("--write", action="store_true", help="replace the shipped calibrations for those models")
    options = parser.parse_args()
    folders = {name: options.conversations / folder for name, folder in FOLDERS.items()}
    sets = {
        "doc2dial": read_set(folders["doc2dial"], MORE_TURNS, 200 if options.multilingual else 500),
        "sample company": sample_company(),
    }
    if options.multilingual:
        fitted = fit(options.dir, sets, {}, MULTILINGUAL)[:1]
    else:
        sets |= help_centres(options.clones, "held out")
        scored = {name: read_set(folder) for name, folder in folders.items()}
        fitted = fit(options.dir, sets, scored, PUBLISHED if options.published else DEFAULTS)
    if options.write:
        known = shipped() | {(each.reranker_model, each.embedding_model): each for each in fitted}
        listed = ListCalibrationsResponse(calibrations=known.values())
        SHIPPED.write_text(MessageToJson(listed, preserving_proto_field_name=True, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
