local services = {}

function services.cancel_all() end

return services
