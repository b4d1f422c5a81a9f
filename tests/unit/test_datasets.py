import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from skimage import color, data
from sklearn.datasets import load_diabetes

from regbook.blur import blur
from regbook.datasets import (
    PICTURES,
    diabetes,
    franke,
    franke_sample,
    gray_picture,
    ising_ring,
    picture,
    sparse_process,
    terrain,
)


def test_importing_loads_none_of_the_packages_that_hold_data():
    code = "import sys, regbook.datasets; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"skimage", "sklearn", "matplotlib"} & set(loaded)


def test_every_data_set_loads_with_no_network_and_an_empty_home(tmp_path):
    code = """
import sys
def offline(event, args):
    assert event not in ("socket.connect", "socket.getaddrinfo", "urllib.Request"), event
sys.addaudithook(offline)
from regbook.datasets import PICTURES, diabetes, picture, terrain
print(len([diabetes(), terrain(), *map(picture, PICTURES)]))
"""
    homes = dict.fromkeys(
        ["HOME", "USERPROFILE", "XDG_CACHE_HOME", "SKIMAGE_DATADIR"], str(tmp_path)
    )
    assert int(subprocess.check_output([sys.executable, "-c", code], env=os.environ | homes)) == 10


@pytest.mark.parametrize("call", [picture, lambda: gray_picture([[0.5]])])
def test_without_scikit_image_only_pictures_fail_and_name_the_cure(call, monkeypatch):
    monkeypatch.setitem(sys.modules, "skimage", None)
    with pytest.raises(ModuleNotFoundError, match=r"pip install scikit-image.*\.\[notebooks\]"):
        call()
    assert len(diabetes().y) == 442


@pytest.mark.parametrize(
    "draw",
    [
        lambda n, **seed: sparse_process().sample(n, **seed).X,
        lambda n, **seed: franke_sample(n, **seed).X[:, :1],
        lambda n, **seed: ising_ring(n, size=64, **seed).spins,
    ],
)
def test_two_samples_share_no_rows_unless_given_one_seed(draw):
    assert not set(map(tuple, draw(100))) & set(map(tuple, draw(1000)))
    assert_array_equal(draw(100, seed=1), draw(100, seed=1))


def test_cat_is_a_block_average_of_the_photograph():
    cat = picture("cat")
    blocks = color.rgb2gray(data.chelsea())[:, 90:390].reshape(100, 3, 100, 3)
    assert_allclose(cat, blocks.mean(axis=(1, 3)), rtol=1e-12)
    assert_allclose([cat.mean(), cat[0, 0]], [0.45208, 0.540836], atol=1e-5)


def test_each_picture_loses_a_known_amount_to_blur_and_noise():
    expected = {"camera": 0.0953, "astronaut": 0.1232, "coins": 0.1012, "coffee": 0.0871}
    expected |= {"cat": 0.0737, "moon": 0.0500, "grass": 0.0972, "brick": 0.0868}
    for name in PICTURES:
        sharp = picture(name)
        assert sharp.shape == (100, 100)
        rms = np.sqrt(np.mean((blur(sharp) - sharp) ** 2) + 0.01**2)
        assert rms == pytest.approx(expected[name], abs=2e-4), name


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        (np.array([[0, 51]], dtype=np.uint8), [0, 0.2]),
        (np.array([[13107, 65535]], dtype=np.uint16), [0.2, 1]),
        ([[True, False]], [1, 0]),
        ([[0.25, 0.5]], [0.25, 0.5]),
        ([[-10, 0, 30]], [0, 0.25, 1]),
        ([[51, 255]], [0.2, 1]),
        ([[-7, -7]], [0, 0]),
        ([[[0.25], [0.5]]], [0.25, 0.5]),
        ([[[0.2, 1], [0.2, 0.5]]], [0.2, 0.6]),
        ([[[0, 1, 0], [1, 1, 1]]], [0.7154, 1]),
        (np.array([[[0, 0, 0, 255], [0, 0, 0, 0]]], dtype=np.uint8), [0, 1]),
    ],
)
def test_every_kind_of_image_becomes_gray_levels(image, expected):
    assert_allclose(gray_picture(image), [expected])


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "P", "CMYK", "YCbCr", "HSV"])
def test_a_pillow_image_gives_the_same_grays_in_every_mode(mode):
    image = Image.fromarray(np.array([[[0] * 3, [51] * 3, [255] * 3]], dtype=np.uint8))
    assert_allclose(gray_picture(image.convert(mode)), [[0, 0.2, 1]], atol=0.005)


@pytest.mark.parametrize(
    ("shape", "shrunk"), [((301, 77), (50, 13)), ((1, 999), (1, 50)), ((20, 50), (20, 50))]
)
def test_shrinking_keeps_proportions_and_brightness(shape, shrunk):
    image = np.random.default_rng(0).uniform(size=shape)
    image.flags.writeable = False
    gray = gray_picture(image, max_size=50)
    assert gray.shape == shrunk
    assert gray.mean() == pytest.approx(image.mean())


def test_an_image_that_is_too_large_can_be_shrunk_as_advised(monkeypatch):
    monkeypatch.setattr("regbook.datasets.pictures._MAX_NUMBERS", 10**6)
    image = Image.new("P", (20_000, 100))
    with pytest.raises(ValueError, match=r"image.thumbnail\(\(2000, 2000\)\)"):
        gray_picture(image)
    image.thumbnail((2000, 2000))
    assert gray_picture(image).shape == (1, 200)


def test_diabetes_is_in_raw_units_and_scales_to_the_published_form():
    patients = diabetes()
    first = dict(zip(patients.names, patients.X[0], strict=True))
    assert (first["age"], first["hdl"], first["glu"], patients.y[0]) == (59, 38, 87, 151)
    centered = patients.X - patients.X.mean(axis=0)
    assert_allclose(centered / np.linalg.norm(centered, axis=0), load_diabetes().data, atol=1e-9)


def test_terrain_has_the_size_and_heights_of_the_survey():
    land = terrain()
    assert (land.elevation.min(), land.elevation.max()) == (236, 1076)
    assert_allclose([land.east[-1], land.north[-1]], [29.9, 31.8], atol=0.1)
    # The file's first entry is its north-west corner.
    assert land.elevation[-1, 0] == 483


def test_terrain_as_a_table_matches_its_grid():
    full, land = terrain(), terrain(step=7)
    row = 3 * len(land.east) + 5
    assert land.X[row].tolist() == [full.east[35], full.north[21]]
    assert land.y[row] == full.elevation[21, 35]


def test_franke_sample_has_its_known_first_response():
    assert franke_sample(100, seed=2024).y[0] == pytest.approx(0.2342, abs=1e-4)
    exact = franke_sample(20, noise=0)
    assert_array_equal(exact.y, franke(*exact.X.T))


def test_franke_function_has_its_known_integral():
    midpoints = (np.arange(400) + 0.5) / 400
    assert franke(midpoints[:, None], midpoints).mean() == pytest.approx(0.40697, abs=1e-5)


def test_sparse_sample_has_its_known_first_response():
    assert sparse_process().sample(150, seed=3155).y[0] == pytest.approx(4.47715, abs=1e-5)


def test_exact_risk_is_the_error_on_many_new_rows():
    process = sparse_process(p=10, correlation=-0.6, noise=2)
    new = process.sample(200_000, seed=0)
    coefs = np.array([process.coef, np.zeros(10), np.ones(10)])
    intercepts = np.array([2, 0, 5])
    errors = np.mean((new.y[:, None] - intercepts - new.X @ coefs.T) ** 2, axis=0)
    assert_allclose(process.risk(coefs, intercepts), errors, rtol=0.01)
    assert process.risk(coefs[2], 5) == pytest.approx(errors[2], rel=0.01)


def test_ising_ring_leaves_the_generator_where_a_recipe_expects_it():
    rng = np.random.default_rng(2718)
    assert ising_ring(10_000, seed=rng).spins[0, :8].tolist() == [1, -1, 1, -1, 1, 1, -1, 1]
    assert rng.permutation(10_000)[:3].tolist() == [4030, 1475, 3630]


def test_ising_energy_is_linear_in_products_of_neighbors():
    ring = ising_ring(200, size=6, seed=0)
    couplings = np.roll(np.eye(6), 1, axis=1)
    pairs = np.triu_indices(6, 1)
    assert_array_equal(ring.products() @ -couplings.ravel(), ring.y)
    assert_array_equal(ring.products(distinct=True) @ -(couplings + couplings.T)[pairs], ring.y)
    assert np.linalg.matrix_rank(ring.products()) == 6 * 5 // 2 + 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: picture("dog"), "Choose from cat"),
        (lambda: gray_picture(np.ones((3, 8, 8))), "at most 4 channels"),
        (lambda: gray_picture([[np.nan]]), "image has 1 missing"),
        (lambda: terrain(step=0), "step is 0"),
        (lambda: franke_sample(noise=-1), "noise has the negative"),
        (lambda: sparse_process(p=5), "8 or more"),
        (lambda: sparse_process(correlation=1), "correlation is 1"),
        (lambda: sparse_process().risk(np.ones((2, 30)), 0), "one intercept for each fit"),
        (lambda: sparse_process(correlation="0.5"), "correlation is '0.5'"),
        (lambda: sparse_process(correlation=np.nan), "correlation is nan"),
        (lambda: franke(pd.Series([0, 1]), pd.Series([0, 1])[::-1]), "index"),
        (lambda: ising_ring(2).products(distinct="False"), "distinct is 'False'"),
        (lambda: ising_ring(0), "n is 0"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
