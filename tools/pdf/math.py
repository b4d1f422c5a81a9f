"""Write the formulas in Typst's notation, from the MathML that the site's KaTeX makes of them.

Pandoc's own translation takes a norm for "is parallel to", and loses sizes, spaces and columns.
"""

import json
import re
import unicodedata
from itertools import cycle
from xml.etree.ElementTree import Element, fromstring

from tools.pdf.chapters import Chapter
from tools.pdf.typst import as_code, call, raw
from tools.site.math import EQUATION_NUMBER, is_displayed
from tools.site.node import run as run_node
from tools.site.selectors import Quarto

# Parts two symbols. A space would do, but for Typst's printing it when it follows a word.
_GAP = "/**/"
_EMPTY = "#box();"  # TeX's {}, which counts as an operand.
_APPLIES = "\u2061"  # Follows the name of a function.
_BARS = {"∥": "‖", "∣": "|"}
_ACCENTS = {
    "^": "hat",
    "~": "tilde",
    "ˉ": "macron",
    "˙": "dot",
    "¨": "dot.double",
    "ˇ": "caron",
    "˘": "breve",
    "ˊ": "acute",
    "ˋ": "grave",
    "˚": "circle",
    "\u20d7": "arrow",
    "→": "arrow",
}
_LINES = {"‾": "line", "⏟": "brace", "⏞": "brace"}
# TeX's \, \: \; and \! in eighteenths of an em.
_SPACES = {"\u2009": 3, "\u2005": 4, "\u2005\u200a": 5, "\u2009\u2063": -3}
_VARIANTS = {
    "normal": "upright({})",
    "italic": "italic({})",
    "bold": "bold(upright({}))",
    "bold-italic": "bold({})",
    "double-struck": "bb({})",
    "script": "cal({})",
    "fraktur": "frak({})",
    "sans-serif": "sans(upright({}))",
    "monospace": "mono({})",
}
_SCRIPTS = {
    "msub": "attach(scripts({}), b: {})",
    "msup": "attach(scripts({}), t: {})",
    "msubsup": "attach(scripts({}), b: {}, t: {})",
    "munder": "attach(limits({}), b: {})",
    "mover": "attach(limits({}), t: {})",
    "munderover": "attach(limits({}), b: {}, t: {})",
    "mroot": "root({1}, {0})",
    "mfrac": "frac({}, {})",
}


def typeset(book: list[Chapter]) -> None:
    spans = [span for chapter in book for span in chapter.body.select(Quarto.MATH)]
    found = [(EQUATION_NUMBER.sub("", span.get_text()), is_displayed(span)) for span in spans]
    distinct = list(dict.fromkeys(found))
    formulas = dict(zip(distinct, translate(distinct), strict=True))
    for span, (tex, display) in zip(spans, found, strict=True):
        code, number = f"${formulas[tex, display]}$", EQUATION_NUMBER.search(span.get_text())
        if display:
            code = f"#formula({as_code(number[1] if number else '')}, {code});"
        span.replace_with(raw(code))


def translate(formulas: list[tuple[str, bool]]) -> list[str]:
    """Translate TeX, each with whether it is displayed. Bad TeX is the site's to report."""
    answer = run_node("katex.js", formulas)
    found = [
        re.search("<semantics>.*</semantics>", r.get("html", ""), re.S) for r in json.loads(answer)
    ]
    return [_typst(fromstring(mathml[0])[0]) if mathml else "?" for mathml in found]


def _typst(node: Element) -> str:
    match node.tag:
        case "mi" | "mn" | "mo" if not len(node):
            return _symbol(node)
        case "mtext" if not len(node):
            return _words(node)
        case "mspace":
            return "\\ " if node.get("linebreak") else f"#h({node.get('width', '0em')});"
        case "mtable":
            return _table(node)
        case "mover" | "munder" if node[1].text in _LINES:
            return f"{node.tag[1:]}{_LINES[node[1].text]}({_typst(node[0])})"
        case "mover" if node.get("accent") and node[1].text in _ACCENTS:
            return f"{_ACCENTS[node[1].text]}({_typst(node[0])})"
        case "mrow" if len(node) == 3 and node[0].text == "(" and node[1].get("linethickness"):
            return "binom({}, {})".format(*map(_typst, node[1]))
        case "mfrac" if node.get("linethickness") == "0px":
            return "vec(delim: #none, {}, {})".format(*map(_typst, node))
        case tag if tag in _SCRIPTS:
            return _SCRIPTS[tag].format(*map(_typst, node))
    return _wrapper(node).format(_row(list(node)))


def _wrapper(node: Element) -> str:
    if node.tag == "msqrt":
        return "sqrt({})"
    if node.tag == "mphantom":
        return "std.hide({})"
    if node.tag == "menclose":
        return "cancel({})" if "strike" in node.get("notation", "") else "boxed({})"
    if node.tag == "mstyle" and (level := node.get("scriptlevel")):
        size = "display" if node.get("displaystyle") == "true" else "inline"
        return {"1": "script", "2": "sscript"}.get(level, size) + "({})"
    if node.get("lspace") == "0.22em":
        return "op({})"
    if any(child.get("fence") and not child.get("minsize") for child in node):
        return "lr({})"
    return "{}"


def _row(nodes: list[Element]) -> str:
    parts: list[str] = []
    for index, node in enumerate(nodes):
        if node.text == _APPLIES and index:
            parts[-1] = call("op", "".join(nodes[index - 1].itertext()))
        elif node.text in ("+", "−", "±") and _operand_before_space(nodes[:index]):
            parts.append(f'class("binary", {_typst(node)})')
        else:
            parts.append(_typst(node))
    return _GAP.join(parts) or _EMPTY


def _operand_before_space(nodes: list[Element]) -> bool:
    """TeX looks past a space to tell a sum from a sign, and Typst does not."""
    inked = [node for node in nodes if node.tag != "mspace" and node.text not in _SPACES]
    if not inked or inked[-1] is nodes[-1]:
        return False
    return inked[-1].tag != "mo" or inked[-1].text in (")", "]", "}")


def _symbol(node: Element) -> str:
    text = unicodedata.normalize("NFC", node.text or "")
    # A bar is a relation only where TeX's \mid or \parallel made it one.
    bar = text in _BARS and (node.tag == "mi" or bool(node.attrib))
    code = _GAP.join(map(_escaped, _BARS[text] if bar else text)) or _EMPTY
    if len(text) > 1 and node.tag != "mo":
        code = as_code(text)
    if size := node.get("minsize"):
        code = f"stretch({code}, size: #({size} * 0.98))"  # Typst rounds a size up.
    if text == "⊥" and node.tag == "mo":
        return f'class("relation", {code})'
    if text.isalnum():
        return _VARIANTS.get(node.get("mathvariant", ""), "{}").format(code)
    fence = node.get("fence") and not size
    if (bar and not fence) or node.tag == "mi" or node.get("rspace") == "0em":
        return f'class("normal", {code})'
    return code


def _escaped(character: str) -> str:
    return character if character.isalnum() else f"\\u{{{ord(character):x}}}"


def _words(node: Element) -> str:
    if node.text in _SPACES:
        return f"#h({_SPACES[node.text]}em / 18);"
    return f"#{call('words', node.text or '', node.get('mathvariant', ''))};"


def _table(node: Element) -> str:
    cells = [[_typst(cell) for cell in row if not cell.get("class")] for row in node]
    sides = node.get("columnalign", "center").split()
    if sides[:2] == ["right", "left"] and node.get("columnspacing", "").startswith("0em"):
        # Aligned equations are one column, so that a relation keeps its space on both sides.
        joints = ["", *["&", "&quad "] * len(sides)]
        rows = ["".join(j + c for j, c in zip(joints, row, strict=False)) for row in cells]
    else:
        forms = [{"left": "&{}", "right": "{}&"}.get(side, "{}") for side in sides]
        rows = [", ".join(f.format(c) for f, c in zip(cycle(forms), row)) for row in cells]
    gap = node.get("rowspacing", "0.16em")
    return f"mat(delim: #none, column-gap: #0.9em, row-gap: #({gap} * 2), {' ; '.join(rows)})"
