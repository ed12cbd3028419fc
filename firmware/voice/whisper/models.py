"""Where the speech model is kept, and how it gets there. `model` is the setting: "base", or a folder.

The prepared model is a cache. Each version has its own, and makes it from the download without the internet.
"""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from kinito.firmware.disk import move_into_place
from kinito.firmware.voice.recogniser import ModelError, Recogniser

BASE = "base"
REPOSITORY, REVISION = "openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb"
# With the SHA-256 of each at the revision that the adapter was trained on.
PUBLISHED = {
    "config.json": "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
    "tokenizer.json": "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
    "model.safetensors": "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
}
_DATA = Path(__file__).parents[1] / "data"
_ADAPTER = _DATA / "base.safetensors"
_STAMP = "model.json"
_FORMAT = 4  # goes up with every change to the graphs
_PROBE_SECONDS = 5

log = logging.getLogger(__name__)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _recipe() -> str:
    """Differs between any two versions that would prepare different models."""
    parts = f"{_FORMAT} {_digest(_ADAPTER)} {_digest(_DATA / 'pieces.json')}"
    return hashlib.sha256(parts.encode()).hexdigest()[:12]


def _stamp(folder: Path) -> dict[str, object]:
    files = sorted(path for path in folder.iterdir() if path.name != _STAMP)
    return {"format": _FORMAT, "recipe": _recipe(), "files": {path.name: _digest(path) for path in files}}


def _is_ours(folder: Path) -> bool:
    """Whether this version prepared it, and it is whole."""
    try:
        stamp = json.loads((folder / _STAMP).read_text("utf-8"))
        return stamp["recipe"] == _recipe() and all(_digest(folder / n) == sha for n, sha in stamp["files"].items())
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return False


def _cache() -> Path:
    return user_cache_path("kinito") / "models" / f"whisper-base-{_recipe()}"


def _named_folder(model: str) -> Path | None:
    if model == BASE:
        return None
    folder = Path(model).expanduser()
    if not folder.is_dir():
        raise ModelError(f'the speech model {model!r} is neither "{BASE}" nor a folder')
    return folder.resolve()


def model_folder(model: str, tell: Callable[[str], None] = log.info, *, online: bool = False) -> Path:
    """Where the model is, prepared now if need be. Whenever that is interrupted, the next call starts clean."""
    named, cache = _named_folder(model), _cache()
    for folder in filter(None, (named, cache)):
        if _is_ours(folder):
            return folder
    if named is None or (named / _STAMP).exists():
        files = _download(tell) if online else _downloaded()
    else:
        files = {name: named / name for name in PUBLISHED}
        if wrong := [name for name, path in files.items() if not path.is_file() or _digest(path) != PUBLISHED[name]]:
            raise ModelError(f"{named} does not hold a whole whisper-base: download {', '.join(wrong)} again")
    if len(files) < len(PUBLISHED):
        fix = "run `kinito fetch-model` once, with internet"
        if named:
            raise ModelError(f"the speech model in {named} is damaged or another version's: copy it again, or {fix}")
        raise ModelError(f"the speech model is {'damaged' if cache.exists() else 'not ready'} in {cache}: {fix}")
    try:
        cache.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(cache.with_suffix(".lock")):
            if not _is_ours(cache):
                tell("Preparing the speech model")
                _prepare(files, cache)
    except OSError as error:
        raise ModelError(f"cannot prepare the speech model in {cache}: {error.strerror or error}") from error
    return cache


def load_recogniser(model: str) -> Recogniser:
    folder = model_folder(model)
    from kinito.firmware.voice.whisper.model import Whisper

    try:
        return Whisper(folder)
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise ModelError(f"the speech model is damaged: remove {folder} and run `kinito fetch-model`") from error


def _downloaded() -> dict[str, Path]:
    """Those of the published files that are on this machine, and whole."""
    from huggingface_hub import try_to_load_from_cache

    cached = {name: try_to_load_from_cache(REPOSITORY, name, revision=REVISION) for name in PUBLISHED}
    files = {name: Path(path) for name, path in cached.items() if isinstance(path, str)}
    return {name: path for name, path in files.items() if _digest(path) == PUBLISHED[name]}


def _download(tell: Callable[[str], None]) -> dict[str, Path]:
    import huggingface_hub as hub

    files = _downloaded()
    missing = [name for name in PUBLISHED if name not in files]
    try:
        if missing:
            # A download retries for a long time, so ask once whether anybody is there.
            hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, missing[0], revision=REVISION), timeout=_PROBE_SECONDS)
            tell(f"Downloading {REPOSITORY}")
        for name in missing:
            is_damaged = isinstance(hub.try_to_load_from_cache(REPOSITORY, name, revision=REVISION), str)
            files[name] = Path(hub.hf_hub_download(REPOSITORY, name, revision=REVISION, force_download=is_damaged))
    except Exception as error:  # which HTTP library raises depends on the client's version
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        advice = "Check the internet connection and run `kinito fetch-model` again"
        raise ModelError(f"cannot download {REPOSITORY} ({cause}). {advice}") from error
    if wrong := [name for name in missing if _digest(files[name]) != PUBLISHED[name]]:
        raise ModelError(f"{wrong[0]} of {REPOSITORY} arrived damaged or changed: run `kinito fetch-model` again")
    return files


def _prepare(published: dict[str, Path], folder: Path) -> None:
    from kinito.firmware.voice.whisper.convert import convert

    draft = folder.with_suffix(".partial")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        convert(published["model.safetensors"], published["tokenizer.json"], _ADAPTER, draft)
        (draft / _STAMP).write_text(json.dumps(_stamp(draft), indent=2), "utf-8")
        shutil.rmtree(folder, ignore_errors=True)
        move_into_place(draft, folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
