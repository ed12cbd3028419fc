import json

import numpy as np
import pytest
import soundfile
import soxr

from kinito.firmware.cli.main import main
from kinito.firmware.voice.sound import RATE
from support.shared import shared
from support.voice import real_recogniser, scene


@pytest.fixture
def hear(capsys, tmp_path, monkeypatch):
    recogniser = real_recogniser()
    monkeypatch.setattr("kinito.firmware.cli.hear.load_recogniser", lambda model: recogniser)
    monkeypatch.chdir(tmp_path)

    def hear(*arguments):
        status = main(["hear", "--data", str(tmp_path), *map(str, arguments)])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()] if "--json" in arguments else out, err

    return hear


def record(name, *parts, rate=RATE, channels=1):
    soundfile.write(name, np.tile(soxr.resample(scene(*parts), RATE, rate)[:, None], channels), rate)
    return name


def test_a_json_line_for_each_recording_in_order(hear):
    files = [
        record("a.wav", 1, "ocho y subiendo", 1, rate=48000, channels=2),
        record("b.flac", 1, "kinito para Ana", 1),
        record("c.ogg", 1, "otra cerveza", 2, "siete", 2, "diez", rate=44100),
        record("d.mp3", 1, "llevo siete vasos", 1, rate=44100, channels=2),
        record("e.wav", "siete"),
        record("f.wav", 0),
    ]
    status, lines, _ = hear("--json", "--players", "Caro, Ana,", *files)
    assert status == 0
    assert [list(line) for line in lines] == [["file", "claim", "target", "ms"]] * len(files)
    assert [line["file"] for line in lines] == files
    assert [line["claim"] for line in lines] == ["ocho y subiendo", "kinito", "siete", None, "siete", None]
    assert [line["target"] for line in lines] == [None, "Ana", None, None, None, None]


def test_only_what_the_rules_allow_is_a_claim(hear):
    texts = ["cincuenta y cuatro", "cincuenta y cuatro y subiendo", "ocho", "me rindo", "kinito para Fernando"]
    files = [record(f"{n}.wav", 1, text, 1) for n, text in enumerate(texts)]
    _, out, _ = hear("--rules", "decenas", *files)
    assert out.splitlines() == ["0.wav: 54", *(f"{n}.wav: no claim" for n in range(1, 5))]


def test_an_alias_from_the_config_is_heard(hear, tmp_path):
    (tmp_path / "config.toml").write_text('[voice.aliases]\ndoses = ["patitos"]\n')
    assert hear(record("a.wav", 1, "patitos", 1))[1] == "a.wav: doses\n"


def test_bad_files_are_named_and_the_rest_are_still_heard(hear, tmp_path):
    (tmp_path / "text.wav").write_text("not sound")
    (tmp_path / "empty.mp3").touch()
    soundfile.write("long.wav", np.zeros(61 * 60 * 10), 10)
    status, lines, err = hear(
        "--json", "gone.wav", "text.wav", "empty.mp3", ".", "long.wav", record("a.wav", 1, "siete")
    )
    assert status == 2
    assert [line["claim"] for line in lines] == [None] * 5 + ["siete"]
    causes = ["gone.wav: No such file", "decode text.wav", "decode empty.mp3", "Is a directory", "limit of 60 minutes"]
    assert [cause in line for cause, line in zip(causes, err.splitlines(), strict=True)] == [True] * 5


def test_human_speakers(hear):
    clips = shared("voice/clips")
    claims = {"h000": "siete", "h014": "ocho", "h028": "nueve", "h037": "diez", "x012": None, "n187": None}
    _, lines, _ = hear("--json", *(clips / f"{name}.wav" for name in claims))
    assert [line["claim"] for line in lines] == list(claims.values())


def test_with_no_model_it_says_how_to_get_one(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr("kinito.firmware.voice.whisper.models.user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    assert main(["hear", "--data", str(tmp_path), "a.wav"]) == 2
    assert "kinito fetch-model" in capsys.readouterr().err
