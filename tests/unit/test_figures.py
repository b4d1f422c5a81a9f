import base64
import gzip
import io
import json
import re
import sys
from types import ModuleType

import matplotlib
import numpy as np
import plotly.graph_objects as go
import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure
from PIL import Image

from regbook.figures import (
    colors,
    interactive,
    label,
    notebook,
    panels,
    picture,
    site,
    slider,
    still,
)
from regbook.figures.plotly_still import draw_plots, styled
from regbook.figures.style import MATPLOTLIB_STYLE
from regbook.figures.svg import tiles


@pytest.fixture(autouse=True)
def book_style():
    with matplotlib.rc_context(MATPLOTLIB_STYLE):
        yield


@pytest.fixture
def on_site(monkeypatch):
    """The figures that have been shown, as the site would get them."""
    shown = []
    monkeypatch.setenv("REGBOOK_SITE", "1")
    monkeypatch.setattr(
        site, "display_markdown", lambda text, raw: shown.append(BeautifulSoup(text, "html.parser"))
    )
    return shown


def unpacked(figure):
    return json.loads(gzip.decompress(base64.b64decode(figure.div["data-packed"])))


def draw(top):
    fig, (fixed, moving) = panels(2)
    fixed.plot([0, 1], "o-", color=colors.RIDGE)
    moving.plot([0, top], "o-")
    return fig


def test_each_panel_is_a_drawing_of_its_own_that_follows_the_theme():
    left, right = map(str, tiles(draw(1), "a"))
    for tile in (left, right):
        used = set(re.findall(r'(?:href="#|url\(#)([\w-]+)', tile))
        assert used
        assert used == set(re.findall(r' id="([\w-]+)"', tile))
        assert "#000000" not in tile
    assert f"light-dark({colors.RIDGE},{colors.DARK_TWINS[colors.RIDGE]})" in left
    assert colors.RIDGE not in right


def test_what_lies_outside_the_panels_is_refused_rather_than_lost():
    fig = draw(1)
    fig.suptitle("Both")
    with pytest.raises(ValueError, match="belongs to no panel"):
        tiles(fig, "a")


def test_a_picture_keeps_its_pixels():
    pixels = np.random.default_rng(0).integers(0, 256, (20, 30))
    fig, ax = panels(pictures=True)
    picture(ax, pixels, limits=(0, 255))
    encoded = re.search(r'image/webp;base64,([^"]+)', str(tiles(fig, "a")[0]))[1]
    with Image.open(io.BytesIO(base64.b64decode(encoded))) as image:
        np.testing.assert_allclose(np.asarray(image.convert("L")), pixels, atol=1)


def test_a_slider_starts_where_asked_holds_its_axes_and_stores_a_still_panel_once(on_site):
    slider(draw, [0.001, 1.0, 1000.0], start=1.2, label="top", alt="Two lines.")
    data = unpacked(on_site[0])
    assert on_site[0].input["value"] == "1"
    assert data["texts"] == ["10⁻³", "1", "1000"]
    fixed, moving = data["panels"]
    assert fixed["frames"] == [list(range(len(fixed["parts"])))] * 3
    assert len({tuple(frame) for frame in moving["frames"]}) == 3
    assert len(set(re.findall(r"<clipPath[^>]*>(.*?)</clipPath>", "".join(moving["parts"])))) == 1


def test_a_frame_is_made_of_its_parts_even_if_it_draws_one_twice(on_site):
    def lines(count):
        fig, ax = panels()
        for _ in range(count):
            ax.plot([0, 1], color=colors.RIDGE, alpha=0.3)
        return fig

    slider(lines, [1, 3], start=3, label="lines", alt="Lines.")
    (panel,) = unpacked(on_site[0])["panels"]
    one, three = panel["frames"]
    assert len(set(three)) == len(three) == len(one) + 2
    markup = "".join(panel["parts"][part] for part in three)
    assert BeautifulSoup(markup, "html.parser").contents == on_site[0].svg.contents


def test_a_cloud_of_points_is_one_element_with_each_point_in_its_place():
    points = np.random.default_rng(0).random((300, 2))
    fig = Figure(figsize=(1, 1), layout="none")
    ax = fig.add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(1, 0), xticks=[], yticks=[])
    ax.scatter(*points.T, color=colors.RIDGE, alpha=0.3)
    svg = BeautifulSoup(str(tiles(fig, "a")[0]), "html.parser")
    (cloud,), (marker,) = svg.select("polyline"), svg.select("marker")
    placed = np.array(cloud["points"].split(), dtype=float).reshape(-1, 2)
    np.testing.assert_allclose(placed, 72 * points, atol=0.011)
    assert f"url(#{marker['id']})" in cloud["style"]
    assert colors.RIDGE in marker.path["style"]
    assert "fill-opacity:0.3" in marker.path["style"]
    assert len(svg.find_all()) < 15


def test_the_authors_words_stay_text(on_site):
    words = '<b> & "```\n```'
    fig, ax = panels()
    ax.set_title("<b>")
    still(fig, alt=words)
    slider(draw, [1, 2], start=1, label=words, alt=words, text=lambda _: words)
    for figure in on_site:
        assert figure.select_one(".tiles")["aria-label"].split() == words.split()
        assert figure.b is None
        assert len(str(figure).splitlines()) == 3


@pytest.fixture
def in_notebook(monkeypatch):
    """What has been displayed or updated, in order."""
    shown = []
    monkeypatch.delenv("REGBOOK_SITE", raising=False)
    monkeypatch.setattr(notebook, "display", shown.append)
    for method in ("display", "update"):
        monkeypatch.setattr(notebook.DisplayHandle, method, lambda _, thing: shown.append(thing))
    return shown


def test_a_notebooks_slider_draws_as_it_moves(in_notebook):
    slider(draw, [1, 2], start=1, label="top", alt="Two lines.")
    before, control = in_notebook
    control.value = 1
    assert in_notebook[-1].data["image/png"] != before.data["image/png"]


def test_on_colab_a_sliders_picture_is_part_of_its_widget(in_notebook, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", ModuleType("colab"))
    slider(draw, [1, 2], start=1, label="top", alt="Two lines.")
    view, control = in_notebook[0].children
    before = view.value
    control.value = 1
    assert view.value != before


def test_a_scratch_variable_neither_changes_a_slider_nor_is_changed(in_notebook, monkeypatch):
    page = ModuleType("__main__")
    page.draw, page.s, page.gone = draw, 1, 0
    monkeypatch.setitem(sys.modules, "__main__", page)
    slider(lambda top: draw(top * page.s + page.gone), [1, 2], start=1, label="top", alt="Lines.")
    first, control = in_notebook
    page.s, page.new = 0.5, "mine"
    del page.gone
    control.value = 1
    control.value = 0
    assert in_notebook[-1].data == first.data
    assert (page.s, page.new, hasattr(page, "gone")) == (0.5, "mine", False)


def test_the_still_of_a_plotly_figure_shows_the_same_data():
    plot = go.Figure(go.Scatter(x=[1, 10], y=[3, 4], mode="lines", line_color=colors.LASSO))
    label(plot, 10, 4, "lasso", where="above left")
    plot.add_bar(x=[2, 4], y=[5, 6]).add_vline(x=7)
    plot.update_xaxes(type="log", range=[0, 2], title="λ")
    (ax,) = draw_plots([styled(plot)]).axes
    curve, reference = ax.lines
    assert (curve.get_xydata().tolist(), curve.get_color()) == ([[1, 3], [10, 4]], colors.LASSO)
    assert [(t.get_text(), t.xy, t.xyann) for t in ax.texts] == [("lasso", (10, 4), (-4, 4))]
    assert reference.get_xdata()[0] == 7
    assert [bar.get_height() for bar in ax.patches] == [5, 6]
    assert (ax.get_xscale(), ax.get_xlim(), ax.get_xlabel()) == ("log", (1, 100), "λ")


@pytest.mark.parametrize(
    ("show", "cause"),
    [
        (lambda: still(draw(1), alt=" "), "no alt text"),
        (lambda: slider(draw, range(101), start=0, label="a", alt="A."), "2 to 100 values"),
        (lambda: slider(print, [1, 2], start=1, label="a", alt="A."), "must return its figure"),
        (lambda: interactive(go.Figure(go.Pie(values=[1])), alt="A."), "but not pie"),
        (lambda: interactive(go.Figure().add_annotation(text="a"), alt="A."), "annotations"),
    ],
)
def test_bad_input_is_named(show, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        show()


@pytest.mark.parametrize("dark", [False, True])
def test_every_color_can_be_read_as_text(dark):
    def luminance(color):
        rgb = np.array(matplotlib.colors.to_rgb(colors.DARK_TWINS[color] if dark else color))
        linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    for color in colors.DARK_TWINS.keys() - {colors.PAPER, colors.FAINT}:
        ratio = luminance(color) / luminance(colors.PAPER)
        assert max(ratio, 1 / ratio) >= 4.5, color
        if dark:  # Labels also stand on faint shapes, which are close to them in the dark.
            assert luminance(color) / luminance(colors.FAINT) >= 4.5, color
