-- A concept question: a task list whose options each open on their verdict and their reason.

local RIGHT, WRONG = "☒", "☐" -- what pandoc makes of [x] and [ ]

local function refuse(question, cause)
  local opening = pandoc.utils.stringify(question.content[1] or "")
  quarto.log.error(string.format('%s: the question "%s" %s.', quarto.doc.input_file, opening, cause))
  os.exit(1)
end

local function option(question, item, letter)
  local text = item[1].content
  local mark = text:remove(1).text
  if mark ~= RIGHT and mark ~= WRONG then
    refuse(question, "has an option that starts with neither [x] nor [ ]")
  elseif #item < 2 then
    refuse(question, "has an option with no reason under it")
  end
  local right = mark == RIGHT
  text:insert(1, pandoc.RawInline("html", '<summary><span class="letter">' .. letter .. "</span><span>"))
  text:insert(pandoc.RawInline("html", "</span></summary>"))
  local reason = pandoc.Blocks({ table.unpack(item, 2) })
  local verdict = pandoc.Strong(right and "Right." or "No.")
  if reason[1].t == "Para" then
    reason[1] = pandoc.Para(pandoc.Inlines({ verdict, pandoc.Space() }) .. reason[1].content)
  else
    reason:insert(1, pandoc.Para(verdict))
  end
  return right, {
    pandoc.RawBlock("html", '<details class="option ' .. (right and "right" or "wrong") .. '">'),
    pandoc.Plain(text),
    pandoc.Div(reason, { class = "reason" }),
    pandoc.RawBlock("html", "</details>"),
  }
end

function Div(question)
  if not question.classes:includes("question") then
    return
  end
  local options = question.content:remove()
  if not options or options.t ~= "BulletList" then
    refuse(question, "does not end in a list of options")
  end
  local answered = false
  for index, item in ipairs(options.content) do
    local right, blocks = option(question, item, string.char(96 + index))
    answered = answered or right
    question.content:extend(blocks)
  end
  if not answered then
    refuse(question, "has no option marked [x]")
  end
  return question
end
