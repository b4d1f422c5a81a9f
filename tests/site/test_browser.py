"""Each page's figures, as a reader meets them."""

import pytest
from selenium.webdriver import ActionChains, Keys

# Firefox reports no layout shifts. If no box moves or grows, there was none.
BOXES = """
return [...document.querySelectorAll("main, main :is(h2, figcaption, .book-figure, .tile)")]
    .map(element => element.getBoundingClientRect())
    .flatMap(box => [box.left, box.top + scrollY, box.width, box.height]);
"""
# Each text and axis whose contrast with what lies behind it is less than 4.5.
FAINT = """
const channels = color => color.match(/[\\d.]+/g).map(Number);
const linear = value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
const light = color => [0.2126, 0.7152, 0.0722]
    .reduce((sum, weight, index) => sum + weight * linear(channels(color)[index] / 255), 0.05);
const contrast = (a, b) => Math.max(light(a) / light(b), light(b) / light(a));
const paper = getComputedStyle(document.body).backgroundColor;

function behind(text) {
    const box = text.getBoundingClientRect();
    const middle = new DOMPoint(box.left + box.width / 2, box.top + box.height / 2);
    const drawn = "path:not(defs *), image, foreignObject";
    const marks = [...text.closest("svg").querySelectorAll(drawn)];
    const under = marks.findLast(mark => {
        if (mark.compareDocumentPosition(text) & Node.DOCUMENT_POSITION_PRECEDING) return false;
        const {fill, opacity, fillOpacity} = getComputedStyle(mark);
        const point = middle.matrixTransform(mark.getScreenCTM().inverse());
        const solid = fill.startsWith("rgb") && opacity * fillOpacity > 0.5;
        if (mark.tagName == "path") return solid && mark.isPointInFill(point);
        const {x, y, width, height} = mark.getBBox();
        return point.x > x && point.x < x + width && point.y > y && point.y < y + height;
    });
    // The pixels of a picture are the same in both themes, and are not judged here.
    return !under ? paper : under.tagName == "path" ? getComputedStyle(under).fill : null;
}
const axes = ".tile path[style*='miter;stroke-linecap:square'], .xlines-above, .ylines-above";
return [
    ...[...document.querySelectorAll(".tile text")].filter(text => text.textContent.trim())
        .map(text => [text.textContent, getComputedStyle(text.firstElementChild ?? text).fill,
            behind(text)]),
    ...[...document.querySelectorAll(axes)]
        .map(axis => ["an axis", getComputedStyle(axis).stroke, paper]),
].filter(([, ink, ground]) => ground && ink != "none" && contrast(ink, ground) < 4.5);
"""
# Whether a slider shows its last frame, part by part. A picture of the still is a file by now.
SHOWS_LAST_FRAME = """
const [figure] = arguments, drawings = figure.querySelectorAll(".tile > svg");
const {panels} = document.querySelector(`script[src="${figure.dataset.source}"]`).figure;
return panels.every(({parts, frames}, index) => {
    const shown = drawings[index], innerHTML = frames.at(-1).map(part => parts[part]).join("");
    const wanted = Object.assign(shown.cloneNode(), {innerHTML});
    return shown.children.length == wanted.children.length && [...shown.children].every(
        (part, at) => part.isEqualNode(wanted.children[at]) || part.querySelector("img"));
});
"""
# A reader's first tap both wakes the page and follows a link.
JUMP_AS_IT_RESTS = """
const [heading] = arguments;
return new Promise(done => {
    new MutationObserver(() => setTimeout(() => {
        heading.scrollIntoView({behavior: "instant"});
        done();
    })).observe(heading.closest("main"), {attributes: true});
    dispatchEvent(new Event("pointerdown"));
});
"""
# A page can be woken before it has shown a frame, as when its address names a heading.
WAKE_AT_ONCE = """
document.querySelectorAll("details").forEach(fold => fold.open = true);
dispatchEvent(new Event("pointerdown"));
return document.body.scrollHeight;
"""
AWAKE = "return arguments[0].checkVisibility({contentVisibilityAuto: true})"
UNCOVERED = """
const [box] = arguments, {left, top, bottom} = box.getBoundingClientRect();
return [top + 5, bottom - 5].every(y => box.contains(document.elementFromPoint(left + 20, y)));
"""
FILTERED = """
return [...document.querySelectorAll(":has(.tile), .tile, .tile :is(svg, img, image)")]
    .filter(element => getComputedStyle(element).filter != "none").length;
"""


def shift_as_figures_load(reader):
    """Return the most pixels by which anything moves, as every figure and picture arrives."""
    reader.open_folds()
    reader.settle()
    before = reader.run(BOXES)
    reader.wake_all()
    reader.load_pictures()
    return max(abs(now - then) for now, then in zip(reader.run(BOXES), before, strict=True))


def test_the_figures_come_alive_in_place_and_show_in_the_dark(reader, page):
    reader.open(page)
    reader.set_dark(True)
    assert shift_as_figures_load(reader) < 1
    assert reader.run(FAINT) == []
    assert reader.run(FILTERED) == 0

    for plot in reader.all(".plot"):
        assert reader.all(".trace path, .heatmaplayer image, .gl-container canvas", plot)
    for figure in reader.all(".book-figure.slider"):
        (control,), (tiles,) = reader.all("input", figure), reader.all(".tiles", figure)
        frames, words, heights = set(), set(), {tiles.size["height"]}
        for key in (Keys.HOME, Keys.END):
            control.send_keys(key)
            frames.add(tiles.get_attribute("innerHTML"))
            words.add(control.get_attribute("aria-valuetext"))
            heights.add(tiles.size["height"])
        assert (len(frames), len(words), len(heights)) == (2, 2, 1)
        assert reader.run(SHOWS_LAST_FRAME, figure)


def test_the_figures_come_alive_in_place_on_a_phone(reader, page_with):
    reader.open(page_with('"book-figure slider"', '"book-figure interactive"'), width=360)
    assert shift_as_figures_load(reader) < 1


def test_what_is_far_from_view_rests_and_links_still_land_on_their_targets(reader, page_with):
    reader.open(page_with('"book-figure slider"', 'class="math display"'), width=360)
    before, headings = reader.run(BOXES), reader.all("main h2")
    reader.press(Keys.SHIFT)
    reader.wait(lambda: not reader.run(AWAKE, headings[-1]))
    for heading in headings[-2::-1]:
        reader.run("arguments[0].scrollIntoView({behavior: 'instant'})", heading)
        reader.settle(0.2)
        assert reader.run(AWAKE, heading)
        assert abs(reader.run("return arguments[0].getBoundingClientRect().top", heading)) < 100
    assert reader.run(BOXES) == pytest.approx(before, abs=1)


def test_blocks_that_were_never_shown_keep_their_height_as_they_rest(reader, page_with):
    reader.open(page_with('"book-figure slider"', 'class="math display"'))
    reader.settle()
    height = reader.run(WAKE_AT_ONCE)
    reader.wait(lambda: reader.all("main.laid-out"))
    reader.settle(0.3)
    assert reader.run("return document.body.scrollHeight") == pytest.approx(height, rel=0.01)


def test_a_preview_of_a_reference_is_not_cut_off_by_its_paragraph(reader, page_with):
    reader.open(page_with('"book-figure slider"', 'href="#thm-'))
    link = reader.all("section > p > a[href*='#thm-']")[0]
    reader.run("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", link)
    reader.settle(0.2)
    ActionChains(reader.driver).move_to_element(link).perform()
    (preview,) = reader.wait(lambda: reader.all(".tippy-box[data-state=visible]"))
    reader.settle(0.5)
    assert reader.run(UNCOVERED, preview)


def test_a_jump_at_the_moment_that_the_page_comes_to_rest_is_not_lost(reader, page_with):
    reader.open(page_with('"book-figure slider"', 'class="math display"'))
    heading = reader.all("main h2")[-2]
    reader.run(JUMP_AS_IT_RESTS, heading)
    reader.settle(0.3)
    assert 0 <= round(reader.run("return arguments[0].getBoundingClientRect().top", heading)) < 800


def test_a_slider_that_is_moved_before_its_frames_arrive_catches_up(reader, page_with):
    reader.open(page_with('"book-figure slider"'), cold=True)
    reader.settle(0.5)
    assert not any(file.match("*-figures/*.js") for file in reader.files_sent())
    reader.open_folds()
    figure = reader.all(".book-figure.slider")[0]
    (control,), (tiles,) = reader.all("input", figure), reader.all(".tiles", figure)
    start = tiles.get_attribute("innerHTML")
    control.send_keys(Keys.END if control.get_attribute("value") == "0" else Keys.HOME)
    reader.wait(lambda: tiles.get_attribute("innerHTML") != start)


def test_plotly_waits_for_its_figure_then_answers_the_pointer_and_the_theme(reader, page_with):
    reader.open(page_with('"book-figure interactive"'))
    assert not reader.all("script[src*=plotly]")
    reader.open_folds()
    figure = reader.all(".book-figure.interactive:not(.in-space)")[0]
    reader.wake(figure)
    area = reader.all(".nsewdrag", figure)[0]

    def hover_shows_values():
        for height in range(-90, 90, 10):
            ActionChains(reader.driver, duration=60).move_to_element_with_offset(
                area, 0, height
            ).perform()
            if reader.all(".hoverlayer text", figure):
                return True
        return False

    assert hover_shows_values()
    paper = reader.all(".main-svg", figure)[0].value_of_css_property
    for dark in (True, False):
        reader.set_dark(dark)
        page_color = reader.all("body")[0].value_of_css_property("background-color")
        reader.wait(lambda color=page_color: paper("background-color") == color)


def test_a_still_takes_the_ink_of_the_theme(reader, page_with):
    reader.open(page_with('class="tile"'))
    for dark in (False, True):
        reader.set_dark(dark)
        ink = reader.all("main")[0].value_of_css_property("color")
        fills = reader.run(
            "return [...document.querySelectorAll('.tile text')].map(t => getComputedStyle(t).fill)"
        )
        assert ink in fills
        assert "rgb(0, 0, 0)" not in fills
