import pytest

from kinito.engine import KinitoError
from kinito.engine.files.text import read_text

TEXTS = ["jugadores €5, Øy\n", 'password = "x$%&/()=?¿¡~^*«x»+#@|<>"', "jugadores José, Iñaki", "AB23CD\n", ""]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_and_odd_files_read_as_they_were_written(tmp_path, encoding):
    for text in TEXTS:
        (tmp_path / "file").write_bytes(text.encode(encoding))
        assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize("data", [b"\xef\xbb\xbfjugadores I\xf1aki\n", b"# \x81\x9d\njugadores I\xf1aki\n"])
def test_a_file_that_two_editors_have_saved_still_opens(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    assert read_text(tmp_path / "file").splitlines()[-1] == "jugadores Iñaki"


def test_a_binary_file_is_named_as_such(tmp_path):
    (tmp_path / "file").write_bytes(bytes(range(256)) + bytes(7))
    with pytest.raises(KinitoError, match="not a text file"):
        read_text(tmp_path / "file")


@pytest.mark.parametrize("data", ["jugadores".encode("utf-16-le"), "Ana".encode("utf-32"), "Ana".encode("utf-16")[:-1]])
def test_a_file_that_cannot_be_decoded_is_refused_and_never_misread(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(KinitoError, match="not a text file"):
        read_text(tmp_path / "file")
