"""`firstline eval` and `firstline calibrate`."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from firstline.cli.connection import DEFAULT_DIR, Dir, Json, addresses, connect_as_admin
from firstline.cli.output import as_dict, err, out, plain, print_json
from firstline.errors import FailedPrecondition, InvalidArgument, Unavailable

if TYPE_CHECKING:
    from firstline.client import Client
    from firstline.evaluation.labelled import LabelledSet
    from firstline.evaluation.scratch import Progress
    from firstline.evaluation.trials import Method, Trial
    from firstline.v1.calibration_pb2 import Calibration, ListCalibrationsResponse

commands = typer.Typer()


class Stage(StrEnum):
    context = "context"
    vectors = "vectors"
    bm25 = "bm25"
    rerank = "rerank"
    llm = "llm"


SWITCHED_OFF = {
    Stage.vectors: {"FIRSTLINE_VECTOR_WEIGHT": "0"},
    Stage.bm25: {"FIRSTLINE_BM25_WEIGHT": "0"},
    Stage.llm: {"FIRSTLINE_LLM": "off"},
}
SET_HELP = "A folder with corpus.jsonl and turns.jsonl."


@commands.command("eval")
def evaluate(
    labelled_set: Annotated[Path, typer.Argument(metavar="DIR", help=SET_HELP)],
    run_file: Annotated[Path | None, typer.Option(help="Write the rankings here, as a TREC run.")] = None,
    without: Annotated[list[Stage] | None, typer.Option(help="Switch a stage off. May be repeated.")] = None,
    rewrites: Annotated[bool, typer.Option("--rewrites", help="Use the set's rewrites in place of an LLM's.")] = False,
    baseline: Annotated[Path | None, typer.Option(help="Fail if worse than this earlier --json report.")] = None,
    tolerance: Annotated[float, typer.Option(min=0, help="How much worse than the baseline is allowed.")] = 0.01,
    min_ndcg: Annotated[float, typer.Option(min=0, max=1, help="Fail if nDCG@5 is below this.")] = 0,
    misses: Annotated[int, typer.Option(min=0, help="How many of the worst misses to list.")] = 10,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first conversations, to this many turns.")] = None,
    as_json: Json = False,
    folder: Dir = DEFAULT_DIR,
) -> None:
    """Score retrieval and confidence on a labelled set, in a scratch database."""
    from firstline.cli.evaluation_report import print_report, report_of
    from firstline.evaluation import figures
    from firstline.evaluation.labelled import read_set
    from firstline.evaluation.trials import Method

    off = set(without or ())
    if off >= {Stage.vectors, Stage.bm25}:
        raise InvalidArgument("With neither vectors nor BM25, nothing would be searched. Leave one of them on.")
    labelled, before = read_set(labelled_set, limit=limit), _read_baseline(baseline) if baseline else {}
    if rewrites and not any(turn.rewrite for turn in labelled.turns):
        raise InvalidArgument(f"--rewrites: no turn in {labelled_set} has a rewrite.")
    if run_file and (run_file.is_dir() or not os.access(run_file.parent, os.W_OK)):
        raise InvalidArgument(f"--run-file: {run_file} cannot be written. Name a file in a folder that exists.")
    settings = {
        name: value
        for stage in off | ({Stage.llm} if rewrites else set())
        for name, value in SWITCHED_OFF.get(stage, {}).items()
    }
    method = Method(context=Stage.context not in off, rerank=Stage.rerank not in off, rewrites=rewrites)
    trials, models = _run(folder, labelled, method, settings, _deployed(folder))
    if run_file:
        run_file.write_text(figures.run_file(trials), encoding="utf-8")
    report = report_of(labelled, trials, models, misses)
    report.update(without=sorted(off), rewrites=rewrites)
    print_json(report) if as_json else print_report(report)
    failures = list(figures.regressions(report["figures"]["all"], before, tolerance))
    if (ndcg := report["figures"]["all"]["ndcg@5"]) < min_ndcg:
        failures.append(f"ndcg@5 is {ndcg:.3f}, below {min_ndcg}")
    if failures:
        raise FailedPrecondition(f"Quality has fallen: {'; '.join(failures)}.")


@commands.command()
def calibrate(
    labelled_sets: Annotated[list[Path] | None, typer.Argument(metavar="DIR...", help=SET_HELP)] = None,
    precision: Annotated[
        float, typer.Option(min=0.5, max=1, help="The share of strong turns that must be right.")
    ] = 0.85,
    limit: Annotated[int, typer.Option(min=1, help="Only each set's first conversations, to this many turns.")] = 500,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Fit and report, and store nothing.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Remove the stored calibrations instead.")] = False,
    as_json: Json = False,
    folder: Dir = DEFAULT_DIR,
) -> None:
    """Fit the order and the confidence to your models and corpus, and store them under the models' names."""
    from firstline.cli.evaluation_report import CONFIDENCE, RANKING, print_figures
    from firstline.evaluation import fitting
    from firstline.evaluation.figures import figures
    from firstline.evaluation.labelled import MORE_TURNS, TURNS, read_set
    from firstline.evaluation.trials import Method
    from firstline.v1.calibration_pb2 import ClearCalibrationsRequest, ListCalibrationsResponse, PutCalibrationRequest

    if reset == bool(labelled_sets):
        raise InvalidArgument("Give either a labelled set or --reset.")
    if not labelled_sets:
        with _deployment(folder) as client:
            out.print(
                f"Removed {client.calibrations.ClearCalibrations(ClearCalibrationsRequest()).deleted} calibrations."
            )
        return
    sets = [read_set(path, MORE_TURNS if (path / MORE_TURNS).exists() else TURNS, limit) for path in labelled_sets]
    fitting.check_enough([turn for labelled in sets for turn in labelled.turns])
    deployed = _deployed(folder)

    def ask(settings: Mapping[str, str], *more: "Calibration") -> tuple[list["Trial"], "ListCalibrationsResponse"]:
        using = ListCalibrationsResponse()
        using.CopyFrom(deployed)
        using.calibrations.extend(more)
        asked = map(fitting.with_off_topic, sets)
        runs = [_run(folder, labelled, Method(), settings, using) for labelled in asked]
        return [trial for trials, _ in runs for trial in trials], runs[0][1]

    # Confidence is about what the order puts first, so the turns are asked again once that is fitted.
    before, models = ask(fitting.READ_WIDELY)
    calibration = fitting.fit_confidence(before, precision)
    calibration.reranker_model, calibration.embedding_model = models.reranker_model, models.embedding_model
    calibration.first_order.update(fitting.fit_order(before, models.first_order))
    calibration.order.update(fitting.fit_order(before, models.order))
    trials, _ = ask({}, calibration)
    for field, model in fitting.fit_confidence(trials, precision).ListFields():
        getattr(calibration, field.name).CopyFrom(model)
    calibration.fitted_on = ", ".join(f"{each.folder.resolve().name} ({len(each.turns)} turns)" for each in sets)[:1000]
    runs = {"before": before, "after": fitting.cross_validated(trials, precision)}
    checked = {name: figures(fitting.on_topic(run)) for name, run in runs.items()}
    if not dry_run:
        with _deployment(folder) as client:
            client.calibrations.PutCalibration(PutCalibrationRequest(calibration=calibration))
    if as_json:
        print_json({"calibration": as_dict(calibration), "figures": checked, "stored": not dry_run})
        return
    print_figures(checked, RANKING | CONFIDENCE)
    out.print("\nAfter: the order is fitted to every turn, and each conversation's confidence to the others.")
    done = "Fitted, and did not store," if dry_run else "Stored"
    out.print(plain(f"{done} a calibration for {calibration.reranker_model} with {calibration.embedding_model}."))


def _run(
    folder: Path,
    labelled: "LabelledSet",
    method: "Method",
    settings: Mapping[str, str],
    deployed: "ListCalibrationsResponse",
) -> tuple[Sequence["Trial"], "ListCalibrationsResponse"]:
    """With the deployment's models, unless the environment names others, and with its calibrations."""
    from firstline.evaluation.scratch import scratch_services
    from firstline.evaluation.trials import run_turns
    from firstline.v1.calibration_pb2 import ListCalibrationsRequest

    models = {
        "FIRSTLINE_EMBEDDING_MODEL": deployed.embedding_model,
        "FIRSTLINE_RERANKER_MODEL": deployed.reranker_model,
    }
    chosen = {name: model for name, model in models.items() if model and not os.environ.get(name)}
    with (
        _progress_bar() as progress,
        scratch_services(folder, labelled, {**chosen, **settings}, deployed.calibrations, progress) as scratch,
    ):
        err.print(f"{len(labelled.corpus):,} passages are loaded; {scratch.embedded:,} chunks had to be embedded.")
        trials = run_turns(scratch.client, labelled.turns, method, progress)
        return trials, scratch.client.calibrations.ListCalibrations(ListCalibrationsRequest())


@contextmanager
def _deployment(folder: Path) -> Iterator["Client"]:
    """The user's own retriever, which is started for the moment if Firstline is not running."""
    from firstline.client import Client
    from firstline.launcher.stack import running_stack
    from firstline.launcher.state import State

    if _is_running(folder):
        with connect_as_admin(folder) as client:
            yield client
        return
    with (
        running_stack(State(folder), only=("retriever",)) as stack,
        Client(stack.endpoints, stack.authority.admin()) as client,
    ):
        yield client


def _is_running(folder: Path) -> bool:
    try:
        return bool(addresses(folder))
    except Unavailable:
        return False


def _deployed(folder: Path) -> "ListCalibrationsResponse":
    """The models and calibrations in use. A state folder in which nothing has run yet has none."""
    from firstline.v1.calibration_pb2 import ListCalibrationsRequest, ListCalibrationsResponse

    if not (_is_running(folder) or (folder / "logs" / "retriever.log").exists()):
        return ListCalibrationsResponse()
    with _deployment(folder) as client:
        return client.calibrations.ListCalibrations(ListCalibrationsRequest())


def _read_baseline(file: Path) -> dict[str, Any]:
    try:
        earlier = json.loads(file.read_bytes())["figures"]["all"]
        return {name: float(value) for name, value in earlier.items() if value is not None}
    except OSError as error:
        raise InvalidArgument(f"--baseline: {file}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InvalidArgument(f"--baseline: {file} is not a report written by `firstline eval --json`.") from None


@contextmanager
def _progress_bar() -> Iterator["Progress"]:
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=err, transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda step, done, total: bar.update(task, description=step, completed=done, total=total or None)
