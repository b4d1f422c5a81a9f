import numpy as np
import pytest

from regbook.exercises import NOT_YET, RIGHT, checking


@pytest.mark.parametrize(
    ("answer", "difference"),
    [
        (..., "θ has no value yet"),
        (None, "θ has no value yet"),
        ("two", "should be numeric"),
        (1.0, "θ is a single number, but should be an array of shape (2,)"),
        ([[1], [2]], "shape (2, 1)"),
        ([1, 2.5], "differs in 1 of 2 entries. Entry [1] is 2.5, but should be 2."),
        (np.array([1, 2 + 1j]), "Entry [1] is 2+1j"),
        ([np.nan, 2], "Entry [0] is nan"),
    ],
)
def test_a_wrong_answer_is_told_what_differs(capsys, answer, difference):
    with checking() as check:
        check.close("θ", answer, [1, 2])
    verdict = capsys.readouterr().out
    assert verdict.startswith(NOT_YET)
    assert difference in verdict


def test_a_right_answer_is_accepted(capsys):
    with checking() as check:
        check.close("θ", (1, 2 + 1e-9), [1, 2])
        check.that(np.True_, "unused")
    assert capsys.readouterr().out.startswith(RIGHT)


def test_a_failed_condition_gives_its_message(capsys):
    with checking() as check:
        check.that(False, "it should shrink.")
    assert capsys.readouterr().out == f"{NOT_YET} it should shrink.\n"


def test_an_error_in_the_answer_is_reported_and_does_not_stop_the_notebook(capsys):
    with checking() as check:
        check.close("θ", 1 / 0, 1)
    assert "ZeroDivisionError" in capsys.readouterr().out


def test_a_check_that_compares_nothing_is_an_error():
    with pytest.raises(ValueError, match="compares nothing"), checking():
        pass


def verdict_on(answer, comparison, tmp_path, capsys):
    """Run an answer and its check as two cells of a notebook."""
    names = {"np": np, "checking": checking}
    check = f"with checking() as check:\n    {comparison}"
    for cell, source in {tmp_path / "answer": answer, tmp_path / "check": check}.items():
        cell.write_text(source + "\n", encoding="utf-8")
        exec(compile(source, cell, "exec"), names)
    return capsys.readouterr().out


def test_an_error_in_a_library_is_traced_to_the_line_of_the_answer(tmp_path, capsys):
    answer = "def fit(X):\n    X = 0 * X\n    return np.linalg.inv(X)"
    verdict = verdict_on(answer, "check.close('fit', fit(np.eye(2)), 1)", tmp_path, capsys)
    assert "LinAlgError: Singular matrix" in verdict
    assert "line 3 of its cell, in fit: return np.linalg.inv(X)" in verdict


@pytest.mark.parametrize(
    "comparison",
    [
        "a, b = fit(1)",
        "check.close('fit', fit(1), 1)",
        "check.close('fit', np.ones(2) @ fit(1), 1)",
        "check.that(fit(1).shape == (2,), 'no')",
    ],
)
@pytest.mark.parametrize(
    ("body", "advice"), [("x + 1", "forget `return`"), ("return ...", "still returns `...`")]
)
def test_a_missing_return_is_named(body, advice, comparison, tmp_path, capsys):
    verdict = verdict_on(f"def fit(x):\n    {body}", comparison, tmp_path, capsys)
    assert advice in verdict
    assert "Error" not in verdict


def test_an_answer_of_the_wrong_form_is_not_said_to_have_raised(tmp_path, capsys):
    verdict = verdict_on("def fit(x):\n    return x", "a, b = fit(1)", tmp_path, capsys)
    assert "the check could not use your answer" in verdict
