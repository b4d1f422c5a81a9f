from tools.notebooks import markdown
from tools.site.page import parse


def test_long_paragraphs_reach_the_notebook_whole():
    paragraphs = [" ".join(f"p{number}w{word}" for word in range(600)) for number in range(100)]
    main = parse("".join(f"<p>{text}</p>" for text in paragraphs))
    assert markdown.convert(main, "page.html", "").strip().split("\n\n") == paragraphs
