---@param settings table
function love.conf(settings)
  settings.window.title = "unedited game"
  settings.window.width, settings.window.height = 320, 160
end
