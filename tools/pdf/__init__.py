"""The whole book as a PDF, made from the rendered pages: HTML, then pandoc, then Typst."""
