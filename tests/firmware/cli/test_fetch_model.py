import json
import os
import shutil
import socket
import subprocess
import sys

import huggingface_hub
import pytest

from kinito.engine.talk.grammar import Grammar
from kinito.firmware.cli.main import main
from kinito.firmware.voice.recogniser import ModelError
from kinito.firmware.voice.whisper import convert, models
from support.shared import ROOT
from support.voice import need_model, scene


@pytest.fixture
def fetch(tmp_path, monkeypatch, capsys):
    """Runs the command with an empty cache of its own."""

    def fetch(model):
        monkeypatch.setattr(models, "user_cache_path", lambda name: tmp_path / "cache")
        (tmp_path / "config.toml").write_text(f"[voice]\nmodel = {json.dumps(str(model))}\n")
        status = main(["fetch-model", "--data", str(tmp_path)])
        return status, "".join(capsys.readouterr())

    return fetch


@pytest.fixture
def published(tmp_path):
    """A folder as a user would download it."""
    (folder := tmp_path / "whisper base").mkdir()
    for name in models.PUBLISHED:
        path = huggingface_hub.try_to_load_from_cache("openai/whisper-base", name, revision=models.REVISION)
        if not isinstance(path, str):
            pytest.skip("needs the downloaded speech model: run `kinito fetch-model`")
        (folder / name).symlink_to(path)
    return folder


@pytest.fixture
def prepared(tmp_path):
    return shutil.copytree(need_model(), tmp_path / "copied", copy_function=os.symlink)


def replace(path, text):
    path.unlink()
    path.write_text(text)


def test_an_interrupted_preparation_starts_clean_and_a_finished_one_is_not_repeated(fetch, published, monkeypatch):
    def interrupted(weights, tokenizer, adapter, folder):
        (folder / "encoder.onnx").write_text("half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("kinito.firmware.voice.whisper.convert.convert", interrupted)
        assert fetch(published)[0] == 130
    assert not models._cache().exists()
    # What a power cut would have left.
    (draft := models._cache().with_suffix(".partial")).mkdir()
    (draft / "encoder.onnx.weights").write_text("half")
    assert fetch(published)[0] == 0
    reading = models.load_recogniser(str(published)).read(scene(0.3, "siete", 0.4), Grammar())
    assert reading.words[0].text == "siete"
    monkeypatch.setattr("kinito.firmware.voice.whisper.convert.convert", interrupted)
    assert fetch(published)[0] == 0


def test_a_prepared_folder_copied_from_another_machine_is_used_where_it_is(fetch, prepared):
    status, said = fetch(prepared)
    assert (status, said.splitlines()[-1]) == (0, f"The speech model is ready in {prepared}")


@pytest.fixture
def no_download(monkeypatch):
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)


@pytest.fixture
def offline(tmp_path, monkeypatch, published):
    """An empty cache beside the download. Preparing takes seconds, so it only leaves a mark."""
    monkeypatch.setattr(models, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(convert, "convert", lambda *paths: (paths[-1] / "encoder.onnx").write_text("prepared"))
    for name in ("get_hf_file_metadata", "hf_hub_download"):
        monkeypatch.setattr(huggingface_hub, name, lambda *_, **__: pytest.fail("it went to the internet"))


@pytest.mark.parametrize("spoil", [lambda whole: whole[:4], lambda whole: bytes(2**20) + whole[2**20 :]])
def test_a_damaged_copy_is_noticed(prepared, tmp_path, monkeypatch, no_download, spoil):
    monkeypatch.setattr(models, "user_cache_path", lambda name: tmp_path / "cache")
    weights = (prepared / "encoder.onnx.weights").read_bytes()
    (prepared / "encoder.onnx.weights").unlink()
    (prepared / "encoder.onnx.weights").write_bytes(spoil(weights))
    with pytest.raises(ModelError, match=r"is damaged.*copy it again"):
        models.load_recogniser(str(prepared))


def test_an_upgrade_or_a_damaged_cache_is_prepared_again_without_the_internet(offline, monkeypatch):
    before = models.model_folder("base")
    monkeypatch.setattr(models, "_FORMAT", models._FORMAT + 1)
    after = models.model_folder("base")
    assert after != before
    (after / "encoder.onnx").write_text("damaged!")
    assert models.model_folder("base") == after
    assert (after / "encoder.onnx").read_text() == (before / "encoder.onnx").read_text() == "prepared"


def test_a_folder_of_another_version_is_left_alone_and_the_download_stands_in(offline, tmp_path):
    (folder := tmp_path / "old").mkdir()
    (folder / "model.json").write_text(stamp := (ROOT / "tests/samples/format-1/model.json").read_text())
    assert models.model_folder(str(folder)).is_relative_to(tmp_path / "cache")
    assert [path.read_text() for path in folder.iterdir()] == [stamp]


def test_a_download_is_of_the_pinned_revision_and_is_refused_if_it_differs(fetch, tmp_path, monkeypatch):
    (changed := tmp_path / "changed").write_text("not what was published")
    asked = []
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: str(changed))
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **options: asked.append(options) or changed)
    status, said = fetch("base")
    assert (status, "arrived damaged or changed" in said, models._cache().exists()) == (2, True, False)
    assert asked == [{"revision": "e37978b90ca9030d5170a5c07aadb050351a65bb", "force_download": True}] * 3


def test_mistakes_in_the_setting_are_named(fetch, published, tmp_path):
    assert 'is neither "base" nor a folder' in fetch("enormous")[1]
    replace(published / "model.safetensors", "half")
    assert "does not hold a whole whisper-base" in fetch(published)[1]
    (published / "tokenizer.json").unlink()
    assert fetch(published)[0] == 2
    assert "download tokenizer.json, model.safetensors again" in fetch(published)[1]


def test_offline_it_fails_with_the_fix(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}", "HF_HUB_CACHE": str(tmp_path / "hub")}
        home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "no_proxy": "127.0.0.1"}
        command = [sys.executable, "-m", "kinito.firmware", "fetch-model", "--data", str(tmp_path)]
        done = subprocess.run(command, env=os.environ | hub | home, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert done.stderr.startswith("kinito fetch-model: cannot download openai/whisper-base")
    assert "Check the internet connection" in done.stderr
