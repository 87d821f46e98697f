deme_library(deme_commands
  deme_access
  deme_client
  deme_dashboard
  deme_ecosystem_results
  deme_local
  deme_evaluation
  deme_experiment
  deme_film
  deme_folder
  deme_http
  deme_service
  deme_terminal
  deme_web
  deme_worker
)

file(GLOB of_models CONFIGURE_DEPENDS ../models/*/*.cc)
target_sources(deme_commands PRIVATE ${of_models})
