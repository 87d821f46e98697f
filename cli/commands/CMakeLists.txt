deme_library(deme_commands
  deme_access
  deme_http
  deme_terminal
  deme_worker
)
