"""After any edits, a build gives the site that a whole build of the same sources gives."""

import random
import shutil

import yaml

THEOREM = "::: {{#thm-{}}}\nIt is so.\n:::"
HOMEWORK = """# Homework

::: {#exr-sum .pen}
Use @thm-first.

::: {.hint}
Count.
:::

::: {.solution}
SECRET, by @stone1974.
:::
:::
"""
GALLERY = """# Welcome {.unnumbered}

::: {.gallery}
- [A line](pages/computed.qmd#fig-line){alt="A line."}
  Is it straight?
:::
"""
# Each changes one page, and all but the first show on others. None needs a whole render.
EDITS = {
    "a sentence": ("pages/computed.qmd", "The answer is", "With $\\aleph_0$ and Ω, the answer is"),
    "a theorem": ("pages/computed.qmd", "An aside.", THEOREM.format("zeroth")),
    "a citation": ("pages/prose.qmd", "No source.", "A source [@efron1979bootstrap]."),
    "a cell": ("pages/computed.qmd", "[[0, slope]]", "[[slope, 0]]"),
}


def replace(tiny, name, old, new):
    assert old in tiny.read(name)
    tiny.write(name, tiny.read(name).replace(old, new))


def build(tiny, **flags):
    result = tiny.build(**flags)
    assert result.returncode == 0, result.stdout
    return result.stdout


def assert_as_a_whole_build(tiny):
    build(tiny, pdf=True)
    whole = type(tiny)(tiny.root.with_name("whole"))
    shutil.rmtree(whole.root, ignore_errors=True)
    shutil.copytree(tiny.root, whole.root, ignore=shutil.ignore_patterns(".build", "_book"))
    assert "Executing" not in build(whole, pdf=True)
    ours, theirs = tiny.results(), whole.results()
    assert sorted(ours) == sorted(theirs)
    assert [name for name in ours if ours[name] != theirs[name]] == []


def test_a_seeded_sequence_of_edits(tiny, full):
    settings = yaml.safe_load(tiny.read("_quarto.yml"))
    settings["book"]["chapters"].insert(-1, "assignments/homework.qmd")
    tiny.write("_quarto.yml", yaml.safe_dump(settings))
    tiny.write("course.yml", "released: [homework]")
    tiny.write("assignments/homework.qmd", HOMEWORK)
    tiny.write("index.qmd", GALLERY)
    tiny.append("pages/computed.qmd", "An aside.\n\n" + THEOREM.format("first"))
    tiny.append("pages/computed.qmd", THEOREM.format("last"))
    tiny.append("pages/prose.qmd", "No source. See @thm-last.")
    build(tiny, pdf=full)

    for edit in random.Random(0).sample(list(EDITS), len(EDITS)):
        replace(tiny, *EDITS[edit])
        output = build(tiny)
        assert ("Executing" in output) == (edit == "a cell"), edit
        assert "index.qmd" not in output, edit
        if full:
            assert_as_a_whole_build(tiny)

    # The label is renamed in one page first, which must fail in the page that still uses it.
    replace(tiny, "pages/computed.qmd", "thm-last", "thm-final")
    assert "pages/prose.qmd: unresolved reference @thm-last" in tiny.build().stdout
    replace(tiny, "pages/prose.qmd", "thm-last", "thm-final")
    assert_as_a_whole_build(tiny)
    assert "1.2</span>" in tiny.read("_book/assignments/homework.html")

    tiny.write("course.yml", "")
    replace(tiny, "_quarto.yml", "- pages/prose.qmd", "")
    assert_as_a_whole_build(tiny) if full else build(tiny)
    assert not [name for name, content in tiny.results().items() if b"SECRET" in content]
    assert not list((tiny.root / "_book").rglob("prose*"))
