"""A fault fails the build, is named with its page, and costs nothing."""

import os
import signal
import sys
import time

import pytest
from filelock import FileLock


def cell(code):
    return f"```{{python}}\n{code}\n```"


def assert_fails_harmlessly(tiny):
    before = tiny.results()
    result = tiny.build()
    assert result.returncode != 0
    assert tiny.results() == before
    return result.stdout


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("assert answer == 41, 'the claim is false'", "AssertionError"),
        ("import numpy as np\nnp.log(0)", "divide by zero"),
        ("slider(draw, [1, 2], start=1, label='slope', alt='')", "no alt text"),
    ],
)
def test_a_cell_that_fails(tiny, code, cause):
    tiny.append("pages/computed.qmd", cell(code))
    output = assert_fails_harmlessly(tiny)
    assert cause in output
    assert "failed in pages/computed.qmd" in output


UNCHECKED = """::: {#exr-wrong .keyboard}
::: {.solution}
```{python}
#| classes: check
from regbook.exercises import checking
with checking() as check:
    check.close("two", 3, 2)
```
:::
:::"""


FAULTS = [
    (r"$\frobnicate{x}$", ["bad TeX", r"\frobnicate"]),
    (r"$\frac{x}{2} and no end", ["bad TeX"]),
    ("See @thm-missing.", ["unresolved reference @thm-missing"]),
    ("As in [@nobody1999].", ["unresolved citation @nobody1999"]),
    (
        "[a](gone.qmd), [b](computed.qmd#nowhere), [c](/gone.html)",
        ["dead link to gone", "computed.html#nowhere", "dead link to ../gone.html"],
    ),
    ("![](../theme/favicon.svg)", ["no alt text"]),
    ("![A logo](https://example.invalid/a.png){fig-alt='A logo'}", ["another host"]),
    ("## Again {#sec-computed}", ["sec-computed is also used"]),
    (cell("import warnings\nwarnings.warn('careful')"), ["gave a warning", "careful"]),
    (cell("import matplotlib.pyplot as plt\nplt.plot([1, 2]);"), ["no alt text"]),
    (cell("#| echo: false\nprint(1)"), ["hides its code"]),
    (UNCHECKED, ["lacks a hint", "lacks a starter", "does not accept the solution"]),
]


def test_the_faults_in_a_page_are_all_named(tiny):
    for text, _ in FAULTS:
        tiny.append("pages/prose.qmd", text)
    report = assert_fails_harmlessly(tiny).partition("The book has faults:")[2]
    faults = report.split("\n  pages/prose.qmd: ")[1:]
    for text, causes in FAULTS:
        for cause in causes:
            assert any(cause in fault for fault in faults), text
    # Two of these faults are each made in two ways.
    for cause in ("bad TeX", "no alt text"):
        assert sum(cause in fault for fault in faults) >= 2


def test_a_cell_that_hangs(tiny):
    tiny.write("course.yml", "seconds_per_cell: 5")
    slow = [cell("import time\ntime.sleep(2)")] * 3  # The limit is each cell's, not the page's.
    tiny.write("pages/computed.qmd", "\n\n".join(["# Slow", *slow, cell("while True: pass")]))
    output = assert_fails_harmlessly(tiny)
    assert "Cell 4 in pages/computed.qmd" in output
    assert "over 5 seconds. If it needs longer, raise `seconds_per_cell`" in output


def test_a_question_with_no_right_answer(tiny):
    tiny.append("pages/prose.qmd", "::: {.question}\nWhy?\n\n- [ ] So.\n\n  Because.\n:::")
    assert 'prose.qmd: the question "Why?" has no option marked' in assert_fails_harmlessly(tiny)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("repo: x", "`repo` is not a setting"),
        ("site: example.org", "`site` should start with https://"),
        ("site: [", "`site` is not valid YAML"),
    ],
)
def test_a_mistake_in_the_settings(tiny, settings, cause):
    tiny.write("course.yml", settings)
    assert cause in assert_fails_harmlessly(tiny)


def test_a_listed_page_that_is_missing(tiny):
    (tiny.root / "pages/prose.qmd").unlink()
    assert "lists pages/prose.qmd" in assert_fails_harmlessly(tiny)


def test_a_second_build_at_the_same_time(tiny):
    with FileLock(tiny.root / ".build/lock"):
        assert "Another build is running" in assert_fails_harmlessly(tiny)


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_interrupted_build(tiny, name):
    good, before = tiny.read("pages/computed.qmd"), tiny.results()
    started = tiny.root.parent / "started"
    waiting = f"import time\nopen({str(started)!r}, 'w').close()\ntime.sleep(10)"
    tiny.append("pages/computed.qmd", cell(waiting))
    with tiny.start_build(start_new_session=True) as process:
        while not started.exists():
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.1)
        os.killpg(process.pid, getattr(signal, name))
    assert process.returncode != 0
    assert tiny.results() == before

    tiny.write("pages/computed.qmd", good)
    assert tiny.build().returncode == 0


def test_a_swap_that_was_cut_short_is_undone(tiny):
    before = tiny.results()
    (tiny.root / "_book").rename(tiny.root / ".build/_book.old")
    (tiny.root / "pages/prose.qmd").unlink()
    assert tiny.build().returncode != 0
    assert tiny.results() == before
