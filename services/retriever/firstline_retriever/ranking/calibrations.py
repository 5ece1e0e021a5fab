"""The fitted models of order and confidence, shipped and stored, and `CalibrationService`."""

import logging
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from importlib.resources import files

from google.protobuf import json_format

from firstline.errors import InvalidArgument
from firstline.runtime.mongo import Database
from firstline.v1 import calibration_pb2 as pb
from firstline_retriever.ledger import Ledger
from firstline_retriever.ranking.confidence import RERANKER_SIGNALS, SIGNALS
from firstline_retriever.ranking.signals import FIRST_STAGE, ORDER

log = logging.getLogger(__name__)

# This goes up when a signal changes its meaning. What was fitted to the old meaning is then kept, and not used.
FORMAT = 3

ByModels = dict[tuple[str, str], pb.Calibration]


def _by_models(calibrations: Iterable[pb.Calibration]) -> ByModels:
    return {(each.reranker_model, each.embedding_model): each for each in calibrations}


def shipped() -> ByModels:
    """The first is for the default models."""
    text = files(__package__).joinpath("calibrations.json").read_text(encoding="utf-8")
    return _by_models(json_format.Parse(text, pb.ListCalibrationsResponse()).calibrations)


class Calibrations:
    """Each replica keeps a copy of the few stored calibrations, so that no search waits for them."""

    def __init__(self, database: Database) -> None:
        self._collection = database["calibrations"]
        self._shipped = shipped()
        self._default = next(iter(self._shipped.values()))
        self.stored: ByModels = {}
        self.outdated: list[str] = []

    def for_models(self, reranker: str, embedder: str) -> pb.Calibration | None:
        keys = ((reranker, embedder), (reranker, ""))
        return next((known[key] for known in (self.stored, self._shipped) for key in keys if key in known), None)

    def first_order(self, embedder: str) -> Mapping[str, float]:
        """Returns the weights that order passages before the reranker has read any, or has been named."""
        known = (*self.stored.values(), *self._shipped.values())
        own = (each for each in known if each.embedding_model == embedder and each.first_order)
        return next(own, self._default).first_order

    def order(self, calibration: pb.Calibration | None) -> Mapping[str, float]:
        return calibration.order if calibration and calibration.order else self._default.order

    async def refresh(self) -> None:
        records = await self._collection.find(sort=[("_id", 1)]).to_list()
        current = (record["scale"] for record in records if record["format"] == FORMAT)
        self.stored = _by_models(json_format.ParseDict(each, pb.Calibration()) for each in current)
        outdated = [record["_id"]["reranker"] for record in records if record["format"] != FORMAT]
        for model in set(outdated) - set(self.outdated):
            log.warning(
                "the calibration for %s is from another release, and not used: run `firstline calibrate`", model
            )
        self.outdated = outdated

    async def put(self, calibration: pb.Calibration) -> None:
        _check_signals(calibration.first_order, FIRST_STAGE)
        _check_signals(calibration.order, ORDER)
        for model in (calibration.answerable, calibration.found, calibration.first):
            _check_signals(model.weights, SIGNALS if calibration.embedding_model else RERANKER_SIGNALS)
        key = {"reranker": calibration.reranker_model, "embedder": calibration.embedding_model}
        record = {"format": FORMAT, "scale": json_format.MessageToDict(calibration, preserving_proto_field_name=True)}
        await self._collection.replace_one({"_id": key}, record, upsert=True)
        await self.refresh()

    async def clear(self) -> int:
        deleted = (await self._collection.delete_many({})).deleted_count
        await self.refresh()
        return deleted


def _check_signals(weights: Mapping[str, float], known: Sequence[str]) -> None:
    if unknown := sorted(set(weights) - set(known)):
        raise InvalidArgument(f"This calibration cannot weigh {unknown[0]!r} there. It can weigh {', '.join(known)}.")


class CalibrationServicer:
    def __init__(
        self, calibrations: Calibrations, ledger: Ledger, reranker_model: Callable[[], Awaitable[str]]
    ) -> None:
        self._calibrations = calibrations
        self._ledger = ledger
        self._reranker_model = reranker_model

    async def PutCalibration(self, request: pb.PutCalibrationRequest) -> pb.PutCalibrationResponse:
        await self._calibrations.put(request.calibration)
        return pb.PutCalibrationResponse()

    async def ListCalibrations(self, request: pb.ListCalibrationsRequest) -> pb.ListCalibrationsResponse:
        known = self._calibrations
        await known.refresh()
        embedder, reranker = (await self._ledger.read()).model, await self._reranker_model()
        return pb.ListCalibrationsResponse(
            calibrations=known.stored.values(),
            embedding_model=embedder,
            reranker_model=reranker,
            first_order=known.first_order(embedder),
            order=known.order(known.for_models(reranker, embedder)),
            outdated=known.outdated,
        )

    async def ClearCalibrations(self, request: pb.ClearCalibrationsRequest) -> pb.ClearCalibrationsResponse:
        return pb.ClearCalibrationsResponse(deleted=await self._calibrations.clear())
