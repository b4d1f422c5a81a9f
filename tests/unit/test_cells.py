from pathlib import Path

import pytest

from tools import BuildError
from tools.render import cells
from tools.render.results import Results

PAGE = """It is `{python} a`, not ``{python} b``.

````{python}
text = '''
```
`{python} c`'''
````

- A list

  ```{python}
  1
  ```

```{{python}}
shown
```

```python
listed
```
Again `{python} a`.
"""


def test_a_page_is_its_parts_joined():
    parts = cells.split(PAGE)
    assert "".join(part.text for part in parts) == PAGE
    assert [(part.kind, part.code) for part in parts if part.kind != "prose"] == [
        ("value", "a"),
        ("cell", "text = '''\n```\n`{python} c`'''"),
        ("cell", "  1"),
        ("value", "a"),
    ]


def test_a_value_is_the_one_that_held_after_the_cell_before_it():
    filled = Results("", {}, ["ONE", "TWO"], {"0 a": "first", "2 a": "last"}, {}, {}).fill(PAGE)
    assert filled.startswith("It is first, not ``{python} b``.\n\n\nONE\n")
    assert filled.endswith("Again last.\n")


@pytest.mark.parametrize(("name", "cause"), [("_b.qmd", "itself"), ("_c.qmd", "does not exist")])
def test_an_include_that_cannot_be_read_is_named(tmp_path, name, cause):
    (tmp_path / "a.qmd").write_bytes(b"\xef\xbb\xbf{{< include _b.qmd >}}\r\n")
    (tmp_path / "_b.qmd").write_text(f"{{{{< include {name} >}}}}", encoding="utf-8")
    with pytest.raises(BuildError, match=f"a.qmd includes {name}, which .*{cause}"):
        cells.read(tmp_path, Path("a.qmd"))
