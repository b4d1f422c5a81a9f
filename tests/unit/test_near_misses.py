"""Markup that would publish a solution is refused, and honest markup is not."""

from pathlib import Path

import pytest

from tools import ROOT, book
from tools.render import near_misses

HOMEWORK, LECTURE = "assignments/homework.qmd", "lecture.qmd"


@pytest.fixture
def faults(tmp_path):
    def faults(text, page=HOMEWORK, others=()):
        for name, content in {page: text, **dict(others)}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(content, encoding="utf-8", newline="\r\n")
        return "\n".join(near_misses.faults(tmp_path, [Path(page)]))

    return faults


def block(opening, text="Four."):
    return f"::: {opening}\n{text}\n:::\n"


def cell(*lines):
    return "\n".join(["```{python}", *lines, "answer = 4", "```\n"])


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (block("{.solutions}"), "`solutions`"),
        (block("{.Solution}"), "`Solution`"),
        (block("{.soluton}"), "`soluton`"),
        (block("{.callout-solution}"), "`callout-solution`"),
        (block("{.solution,}"), "`solution,`"),
        (block("{solution}"), "`{solution}`"),
        (block(".solution"), "`.solution`"),
        (block("solutions"), "`solutions`"),
        (block("{.answer}"), "class `answer`"),
        (block("{.callout-note .notes}"), "class `notes`"),
        (block("{#solution}"), "`#solution`"),
        (block("{#sol_one}"), "`#sol_one`"),
        (block("{.callout-tip collapse=true}", "## Solution\nFour."), "title “Solution”"),
        (block('{.callout-tip title="Solution"}'), "title “Solution”"),
        (block("{.solution}", block("{.marks}")), "`marks`"),
        ("- ::: {.answer}\n  Four.\n  :::", "class `answer`"),
        ("> ::: {.answer}\n> Four.\n> :::", "class `answer`"),
        (":: {.solution}\nFour.\n::", "`solution`"),
        ("It is [four]{.solution}.", "`solution`"),
        ("It is [$4$]{solution}.", "`{solution}`"),
        ("It is [four]{.answer}.", "class `answer`"),
        ("## Four {.solution}", "`solution`"),
        ("![Four](four.png){.solution}", "`solution`"),
        ('<details class="solution">Four.</details>', "`solution`"),
        ("<div class='answer'>Four.</div>", "class `answer`"),
        ("```{.python .solution}\n4\n```", "`solution`"),
        (cell("#| classes: solutions"), "`solutions`"),
        (cell("#| classes: [check, answer]"), "class `answer`"),
        (cell("#| class: solution"), "`#| class: solution`"),
        (cell("#| tags: [solution]"), "`#| tags: [solution]`"),
        (cell("#| solution: true"), "`#| solution: true`"),
        (cell("### BEGIN SOLUTION"), "BEGIN SOLUTION`"),
        ("<!-- a\n<!-- b -->\nFour. -->", "line 2: a comment in a comment"),
        ("::: {.solution}\nFour.", "line 1: `::: {.solution}` is never closed"),
        (block("{.solution}") + "So four.\n:::", "line 5: this `:::` closes nothing"),
        (block("{.solution}", "") + "Four.", "is empty"),
        (block("{.hint}", block("{.solution}") + "So four."), "stands in a hint"),
    ],
)
def test_a_near_miss_is_named_on_a_withheld_page_alone(faults, text, named):
    assert named in faults(text)
    assert not faults(text, LECTURE)
    assert not faults(text, others={"course.yml": "released: [homework]"})


@pytest.mark.parametrize("page", [HOMEWORK, LECTURE])
@pytest.mark.parametrize(
    "text",
    [
        block("{.markings}"),
        block("{.Marking}"),
        block("{.markng}"),
        block("{marking}"),
        block("{#marking}"),
        "Give [two]{.marking}.",
        "## Points {.marking}",
    ],
)
def test_a_slip_for_marking_is_named_on_any_page(faults, text, page):
    assert "`::: {.marking}`" in faults(text, page)


@pytest.mark.parametrize(
    "text",
    [
        block("{#exr-a .pen .hard}", block("{.hint}") + block("{.solution}", block("{.marking}"))),
        block("solution") + block("{#sol-a}") + block('{class="solution"}'),
        "::::: {.solution} :::::\n## Solution\nFour.\n:::::",
        block('{.callout-warning collapse="true" title="A solution {.x} may not exist"}'),
        block("{.panel-tabset}") + block("{.column-page-inset}") + block("{.grid}"),
        block('{.content-visible when-format="html"}') + block("{layout-ncol=2}"),
        block("{.text-center .border .p-3}") + block("{#fig-solution}") + block("{#solver}"),
        "## The solution {#sec-solution .unnumbered}\n## Marking guide {-}",
        r"[A]{.smallcaps}, [b]{.mark}, $x[1]{.a}$, $\frac{.5}{2}$, `[a]{.solution}`, a --> b",
        "![A](a.png){.lightbox .high-resolution width=50%}",
        f"````markdown\n{block('{.answer}', cell())}````",
        f"<!--\n{block('{.answer}')}```\n-->\n`<!--` opens a comment.\n" + block("{.solution}"),
        cell("#| classes: solution") + cell('#| code-summary: "Plot the solution"'),
        block("{.solution}", cell('#| code-summary: "Solution"')),
    ],
)
def test_honest_markup_passes(faults, text):
    assert faults(text) == ""


def test_a_class_that_the_theme_styles_is_known(faults):
    assert faults(block("{.deadline}"))
    assert not faults(block("{.deadline}"), others={"theme/own.scss": ".deadline { color: red }"})


def test_included_files_are_checked(faults):
    part = {"assignments/_part.qmd": block("{.solutions}")}
    assert "assignments/_part.qmd: line 1" in faults("{{< include _part.qmd >}}", others=part)
    homework = {HOMEWORK: block("{.solution}")}
    assert "it would show" in faults(f"{{{{< include {HOMEWORK} >}}}}", LECTURE, homework)


def test_the_book_has_none():
    assert not list(near_misses.faults(ROOT, book.pages(ROOT)))
