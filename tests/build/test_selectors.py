"""Quarto still writes the markup that the finishing steps read."""

import yaml

from tools.site.page import parse
from tools.site.selectors import Quarto

SPECIMEN = """---
subtitle: With one of everything
code-tools: true
---

# Specimen

## A section

See @thm-it and @thm-absent, $x$ [@stone1974].^[A note.]

$$x^2$$

### A subsection

::: {#thm-it}
It is so.
:::

::: {.proof}
Look.
:::

::: {#exr-it .pen}
Show it.
:::

::: {.callout-note collapse=true}
## An aside
More.
:::

::: {#tbl-it}
| a |
|---|
| 1 |

A table.
:::

::: {layout-ncol=2}
Left.

Right.
:::

```{.python .numberLines}
x = 1
```

## Unnumbered {.unnumbered}

```{python}
#| error: true
import sys
print("out")  # <1>
print("err", file=sys.stderr)
1 / 0
```
1. An annotation.
"""


def test_each_selector_matches(tiny):
    settings = yaml.safe_load(tiny.read("_quarto.yml"))
    del settings["project"]["post-render"]
    part = {"part": "Part", "chapters": ["pages/prose.qmd"]}
    settings["book"]["chapters"] = ["index.qmd", part, "references.qmd"]
    tiny.write("_quarto.yml", yaml.safe_dump(settings))
    tiny.write("pages/prose.qmd", SPECIMEN)
    result = tiny.quarto_render()
    assert result.returncode == 0, result.stdout

    pages = [parse(tiny.read(f"_book/{name}.html")) for name in ("index", "pages/prose")]
    assert [x.name for x in Quarto if not any(page.select_one(x) for page in pages)] == []
