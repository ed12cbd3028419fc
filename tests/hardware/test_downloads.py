"""The committed parts and template are those of the model as it stands. `make cad` remakes them."""

import json
import runpy
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

HARDWARE = Path(__file__).parents[2] / "hardware"
PARTS = HARDWARE / "downloads" / "parts.zip"
TEMPLATE = HARDWARE / "downloads" / "template.pdf"
source_list = runpy.run_path(HARDWARE / "pack.py")["source_list"]


@pytest.fixture
def cad():
    from support import cad

    return cad


@pytest.fixture
def template():
    pytest.importorskip("PIL", reason="Pillow is not installed: pip install -e '.[cad]'")
    return runpy.run_path(HARDWARE / "template.py")


def test_the_parts_were_exported_from_this_source():
    with zipfile.ZipFile(PARTS) as archive:
        assert archive.read("source.sha256").decode() == source_list(), "run `make cad`"


def test_a_changed_size_would_be_noticed(tmp_path):
    model = shutil.copytree(HARDWARE / "cad", tmp_path / "cad")
    assert source_list(model) == source_list()
    sizes = model / "parameters.scad"
    sizes.write_text(sizes.read_text().replace("wall = 1.8", "wall = 2.5"))
    assert source_list(model) != source_list()


def test_the_downloads_stay_small():
    assert PARTS.stat().st_size + TEMPLATE.stat().st_size < 400_000


@pytest.mark.parametrize("part", ["plate", "panel"])
def test_a_fresh_export_gives_the_packed_part(cad, part):
    fresh, packed = cad.EXPORTED / f"{part}.stl", cad.UNPACKED / f"{part}.stl"
    cad.export(fresh, cad.UNPACKED / "source.sha256")
    fresh, packed = cad.load(fresh), cad.load(packed)
    assert (fresh - packed).volume() + (packed - fresh).volume() < 1


def test_the_template_has_the_models_sizes_on_a4(cad, template):
    from PIL.PdfParser import PdfParser

    with PdfParser(str(TEMPLATE)) as pdf:
        assert json.loads(pdf.info.Subject) == template["read_sizes"](cad.facts()), "run `make cad`"
        sheets = [pdf.read_indirect(page).MediaBox[2:] for page in pdf.pages]
    assert np.array(sheets) / 72 * 25.4 == pytest.approx(np.array([[210, 297]] * 2))


def test_the_template_is_drawn_at_true_scale_and_clear_of_the_margins(cad, template):
    sizes = template["read_sizes"](cad.facts())
    for page, middle, radius in [("lid_page", 100, "window_radius"), ("shelf_page", 105, "baffle_radius")]:
        ink = ~np.array(template[page](sizes).image)
        dot = 210 / ink.shape[1]
        across = np.flatnonzero(ink[round(middle / dot)]) * dot - 105
        assert across[across > 5].min() == pytest.approx(sizes[radius], abs=0.2)
        assert across[across < -5].max() == pytest.approx(-sizes[radius], abs=0.2)
        rows, columns = np.array(np.nonzero(ink)) * dot
        assert min(rows.min(), columns.min(), 279 - rows.max(), 210 - columns.max()) >= 10
