"""The front page's gallery: how a card is made, and how a reader meets it."""

import gzip
from xml.etree import ElementTree

import numpy as np
import pytest

from regbook.figures import colors, panels, picture
from regbook.figures.svg import tiles
from tools import BuildError
from tools.site import figure_data, gallery
from tools.site.page import Page, parse

LINK = '<a href="example.html#fig-lines" data-panel="2" alt="A line.">Title</a>'


def drawn(fig):
    return "".join(map(str, tiles(fig, "f")))


@pytest.fixture
def fill(tmp_path):
    fig, (left, right) = panels(2)
    left.plot([0, 1], color=colors.LASSO)
    right.plot([0, 1], color=colors.RIDGE)
    figure = f'<p id="sec-text"></p><div id="fig-lines">{drawn(fig)}</div>'
    (tmp_path / "example.html").write_text(figure, encoding="utf-8")

    def fill(*items):
        listed = "".join(f"<li>{item} Why?</li>" for item in items)
        soup = parse(f'<html><main><div class="gallery"><ul>{listed}</ul></div></main></html>')
        front = Page(tmp_path, tmp_path / "index.html", soup)
        gallery.fill(front)
        front.write([])
        gallery.draw(tmp_path, front.path, changed=[])
        return soup.select("li")

    return fill


def test_a_card_shows_its_panel_in_each_theme_and_leads_to_the_top(fill, tmp_path):
    (card,) = fill(LINK)
    assert card.a.attrs == {"href": "example.html"}
    inks = colors.RIDGE, colors.DARK_TWINS[colors.RIDGE]
    for image, ink in zip(card.select("img"), inks, strict=True):
        drawing = (tmp_path / image["src"]).read_text(encoding="utf-8")
        assert image["alt"] == "A line."
        assert f"stroke:{ink}" in drawing
        assert colors.LASSO not in drawing
        assert ElementTree.fromstring(drawing).find(".//{*}clipPath") is not None


def test_a_picture_is_the_same_before_and_after_its_page_is_finished(fill, tmp_path):
    fig, axes = panels(3, pictures=True)
    picture(axes[1], np.random.default_rng(0).random((100, 100)), "Static")
    path = tmp_path / "example.html"
    markup = f'<html><main><div id="fig-lines">{drawn(fig)}</div></main></html>'
    path.write_text(markup, encoding="utf-8")

    def thumbnail():
        return ElementTree.canonicalize(from_file=tmp_path / fill(LINK)[0].img["src"])

    before = thumbnail()
    example = Page.read(tmp_path, path)
    figure_data.move_to_files(example)
    example.write([])
    assert before.count("data:image") == 1
    assert thumbnail() == before


def test_a_dropped_example_has_no_card(fill):
    cards = fill('<span class="omitted">Gone</span>', LINK)
    assert [card.get_text() for card in cards] == ["Title Why?"]


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("fig-lines", "fig-gone", "fig-gone names no figure"),
        ("fig-lines", "sec-text", "sec-text names no figure"),
        ("#fig-lines", "", "names no figure"),
        ("example", "gone", "gone.html#fig-lines leads to no page"),
        ('"2"', '"3"', "panel 3, but the figure has 2"),
        ('"2"', '"0"', "panel 0"),
        ('"2"', '"left"', "panel left"),
        ("A line.", "", "no alt text"),
        (LINK, "Words", "no link: Words"),
    ],
)
def test_a_mistake_is_named(fill, right, wrong, message):
    with pytest.raises(BuildError, match=rf"index\.qmd: .*{message}"):
        fill(LINK.replace(right, wrong))


def cards(reader):
    return reader.all(".gallery li") or pytest.skip("This edition has no gallery.")


def shown(reader, card):
    reader.run("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", card)
    (image,) = [image for image in reader.all("img", card) if image.is_displayed()]
    reader.wait(lambda: image.get_property("naturalWidth"))
    return image.get_attribute("src")


def test_the_thumbnails_follow_the_theme_and_take_no_room_of_their_own(reader):
    reader.open("index", width=360)
    for theme in ("light", "dark"):
        reader.set_dark(theme == "dark")
        assert all(shown(reader, card).endswith(f"-{theme}.svg") for card in cards(reader))
    sizes = [card.size for card in cards(reader)]
    reader.run("document.querySelectorAll('.gallery img').forEach(image => image.remove())")
    assert [card.size for card in cards(reader)] == sizes


def test_without_javascript_a_thumbnail_shows_and_leads_to_its_example(reader):
    reader.open("index", query="?no-script")
    card = cards(reader)[0]
    assert shown(reader, card)
    address = reader.all("a", card)[0].get_attribute("href")
    card.click()
    reader.wait(lambda: reader.driver.current_url == address)


def test_each_thumbnail_is_small(site):
    sizes = {p.name: len(gzip.compress(p.read_bytes())) for p in site.glob("index-gallery/*")}
    if not sizes:
        pytest.skip("This edition has no gallery.")
    assert not {name: size for name, size in sizes.items() if size > 20_000}
