"""Built models on disk. Finding one needs no network, and none of the libraries that build it."""

import hashlib
import re
import shutil
from pathlib import Path

from filelock import FileLock

from firstline.errors import FailedPrecondition
from firstline.inference.adapters import adapter_of
from firstline.inference.network import Task
from firstline.inference.settings import InferenceSettings

# Raise this with any change to what a build writes.
FORMAT_VERSION = 2


def built_model(name: str, task: Task, settings: InferenceSettings) -> Path:
    """The folder of the built model. Of processes that start at once, one builds and the rest wait."""
    folder = settings.cache_dir / "models" / f"v{FORMAT_VERSION}" / _key(name, task, settings.inference_precision)
    if folder.is_dir():
        return folder
    from firstline.inference.build import build_model

    draft = folder.with_suffix(".draft")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                # What a killed build left behind.
                shutil.rmtree(draft, ignore_errors=True)
                build_model(name, task, settings.inference_precision, draft)
                draft.rename(folder)
    except OSError as error:
        raise FailedPrecondition(
            f"Could not build {name} in {folder.parent}: {error}. "
            "Set FIRSTLINE_CACHE_DIR to a writable folder with free space."
        ) from error
    return folder


def _key(name: str, task: Task, precision: str) -> str:
    """A hub model is known by its name; a folder also by its files, so a retrained one is built again."""
    source = Path(name).expanduser()
    identity: list[object] = [name]
    if source.is_dir():
        files = sorted([*source.glob("*.json"), *source.glob("*/config.json"), *source.glob("*.safetensors")])
        identity = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    if adapter := adapter_of(name, task):
        identity.append(hashlib.sha256(adapter.read_bytes()).hexdigest())
    digest = hashlib.sha256(repr(identity).encode()).hexdigest()[:12]
    return "-".join([re.sub(r"\W", "-", source.name)[:80], task, precision, digest])
