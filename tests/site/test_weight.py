"""What a page costs to open, that it fits a phone, and that nothing it needs was cut."""

import gzip

import pytest

MOST_BYTES = 450_000

# The pixels of a nine-point tick label in each single panel: 11, or less inside an indented block.
TICK_SIZES = """
const panels = [...document.querySelectorAll(".tile:only-child > svg")];
return panels.filter(svg => svg.checkVisibility()).map(svg => 9 * svg.getScreenCTM().a);
"""
STYLES = """
const styles = element => [null, "::before", "::after"].map(part => {
    const style = getComputedStyle(element, part);
    if (part && style.content == "none") return "";
    return Array.from(style, name => name.startsWith("--") ? "" : style.getPropertyValue(name));
}).join();
// In a block that rests, Firefox does not resolve a grid's columns to pixels.
document.querySelector("main").classList.remove("laid-out");
// One element of each kind will do.
const kind = element => element.tagName + element.getAttribute("class");
const elements = [...new Map([...document.querySelectorAll("body, body *:not(svg *, math *)")]
    .map(element => [kind(element) + kind(element.parentElement), element])).values()];
const before = elements.map(styles);
const themes = [...document.querySelectorAll("link[href$='.used.css'][rel=stylesheet]")];
return Promise.all(themes.map(used => new Promise(onload => {
    const href = used.href.replace(".used.css", ".min.css");
    used.after(Object.assign(used.cloneNode(), {href, onload}));
}))).then(() => {
    document.getAnimations().forEach(animation => animation.finish());
    const changed = elements.filter((element, index) => styles(element) != before[index]);
    return [themes.length, changed.map(kind)];
});
"""


def test_the_first_view_is_light_and_the_page_fits_a_phone(reader, page):
    reader.open(page, cold=True)
    reader.settle(0.5)
    sizes = {file.name: len(gzip.compress(file.read_bytes(), 6)) for file in reader.files_sent()}
    assert any(name.endswith(".woff2") for name in sizes)
    assert sum(sizes.values()) <= MOST_BYTES, sizes

    reader.resize(360)
    reader.open_folds()
    reader.settle(0.3)
    assert reader.run("return document.documentElement.scrollWidth") <= 360
    assert [size for size in reader.run(TICK_SIZES) if size < 10] == []


@pytest.mark.parametrize(("width", "dark"), [(1300, False), (360, True)])
def test_the_rules_cut_from_the_theme_would_change_nothing(reader, page_with, width, dark):
    reader.open(page_with('class="theorem-title"', "book-figure"), width=width)
    reader.set_dark(dark)
    reader.open_folds()
    reader.search("the")
    reader.settle(1)
    assert reader.run(STYLES) == [1 + dark, []]
