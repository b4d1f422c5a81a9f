-- Fills the block {#regbook-reference} with the package's docstrings.

function Div(div)
  if div.identifier == "regbook-reference" then
    local markdown = pandoc.pipe("python", { "-m", "tools.reference" }, "")
    return pandoc.read(markdown, "commonmark_x-tex_math_dollars-subscript-superscript").blocks
  end
end
