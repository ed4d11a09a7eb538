---@param config table
function love.conf(config)
  config.window = nil
  config.modules.audio = false
  config.modules.graphics = false
  config.modules.window = false
end
