-- What tools/render/pre_render.py wrote for the filters, and `page`, the path of the page in hand.

local file = assert(io.open(quarto.project.directory .. "/.quarto/course.json"))
local settings = quarto.json.decode(file:read("a"))
file:close()
settings.page = pandoc.path.make_relative(quarto.doc.input_file, quarto.project.directory):gsub("\\", "/")
return settings
