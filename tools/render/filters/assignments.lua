-- Drops unreleased solutions and notes for markers before Quarto can write them anywhere, and shows the seed.

local settings = require("settings")
local withheld = not settings.shows_solutions[settings.page]

local function is_solution(div)
  return div.classes:includes("solution") or div.identifier:match("^sol%-")
end

function Div(div)
  if div.classes:includes("marking") then
    if not settings.shows_marking then
      return {}
    end
    div.content:insert(1, pandoc.Para(pandoc.Strong("For markers")))
    return div
  elseif is_solution(div) and withheld then
    return pandoc.Div(pandoc.Para(pandoc.Emph("The solution is not released.")), { class = "withheld" })
  elseif div.classes:includes("seed") then
    return div:walk({
      CodeBlock = function(code)
        code.text = string.format("seed = %d", settings.seed)
        return code
      end,
    })
  end
end

-- A formula is published with its TeX, and so with the comments in it.
function Math(formula)
  if withheld then
    formula.text = formula.text:gsub("[^\n]+", function(line)
      local comment = line:gsub("\\.", "__"):find("%", 1, true)
      return comment and line:sub(1, comment - 1)
    end)
    return formula
  end
end
