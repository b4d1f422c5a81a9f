"""Each page in light, in dark, on a phone and without JavaScript, with every fold open."""

import pytest

from tools import ROOT

AXE = """
// Typeset formulas and drawings are thousands of nodes each, and carry their own text.
const context = {exclude: [".katex-html", ".tile", ...arguments[0]]};
return axe.run(context, {resultTypes: ["violations"], ...arguments[1]}).then(({violations}) =>
    violations.map(({id, nodes: [{html, failureSummary}]}) =>
        `${id}: ${html.slice(0, 200)} ${failureSummary}`));
"""
COLOR_RULES = ["color-contrast", "link-in-text-block"]
# A page of each kind, as axe takes up to a minute over a lecture.
SAMPLE = pytest.mark.on_each_push(
    "index", "lectures/linear-model", "examples/deblurring", "assignments/inverse", "regbook"
)

UNSEEN = """
return [...document.querySelectorAll(arguments[0])]
    .filter(element => !element.closest(".hidden, [hidden], .tab-pane, .collapse, #refs"))
    .filter(element => !element.checkVisibility({visibilityProperty: true, opacityProperty: true})
        || !element.getBoundingClientRect().height)
    .map(element => element.outerHTML.slice(0, 200));
"""


def violations(reader, *excluded, **options):
    axe = (ROOT / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")
    if not reader.run("return !!window.axe"):
        reader.run(f"{axe};window.axe = axe")
    reader.settle(0.5)
    return reader.run(AXE, excluded, options)


@SAMPLE
def test_axe_finds_nothing_in_light_or_dark(reader, page):
    reader.open(page)
    reader.open_folds()
    assert violations(reader) == []
    reader.set_dark(True)
    assert violations(reader, runOnly=COLOR_RULES) == []


@SAMPLE
def test_axe_finds_nothing_on_a_phone(reader, page):
    reader.open(page, width=360)
    reader.open_folds()
    # The text has the colors that the test above has checked; the bars around it do not.
    assert violations(reader, rules={rule: {"enabled": False} for rule in COLOR_RULES}) == []
    assert violations(reader, "main", runOnly=COLOR_RULES) == []


@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
@pytest.mark.parametrize("width", [1300, 360])
def test_the_open_sidebar_and_search_are_accessible(reader, width, dark):
    reader.open("index", width=width)
    reader.set_dark(dark)
    if width == 360:
        reader.all(".quarto-btn-toggle")[0].click()
        reader.wait(lambda: reader.all("#quarto-sidebar.show"))
    assert violations(reader) == []
    reader.search("the")
    # Quarto's search puts a link inside each option of its list, and needs it to follow a click.
    known = 'nested-interactive: <li class="aa-Item"'
    assert [found for found in violations(reader, "main") if not found.startswith(known)] == []


def test_without_javascript_the_prose_the_math_and_the_stills_show(reader, page):
    reader.open(page, query="?no-script")
    reader.open_folds()
    reader.load_pictures()
    assert not reader.all(".aa-Input, .control input:enabled")
    assert not reader.all(".math:not(:has(.katex-html, math)), .book-figure:not(:has(.tile > svg))")
    assert reader.run(UNSEEN, "main :is(h1, p:not(:empty), .katex, .tile > svg, .tile img)") == []
