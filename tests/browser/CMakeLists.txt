# The tests are in web/tests, where they share the front end's tools.
add_test(NAME Browser.InstallTools COMMAND ${NPM} run --silent tools
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/web)
add_test(NAME Browser.Dashboard COMMAND ${NODE} tests/dashboard.test.js
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/web)
set_tests_properties(Browser.InstallTools PROPERTIES FIXTURES_SETUP browser_tools)
set_tests_properties(Browser.Dashboard PROPERTIES FIXTURES_REQUIRED browser_tools TIMEOUT 1200
                     ENVIRONMENT "DEME=$<TARGET_FILE:deme>;DEME_WITH_WALK=$<TARGET_FILE:deme_with_walk>")
