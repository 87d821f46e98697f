#pragma once

// Jobs and workers as both `--json` and the HTTP API give them.

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "deme/v1/job.pb.h"

namespace deme::views {

nlohmann::ordered_json JobJson(const v1::JobStatus& job);
nlohmann::ordered_json WorkerJson(const v1::WorkerStatus& worker);
nlohmann::ordered_json EventJson(const v1::Event& event);
nlohmann::ordered_json PersonJson(const v1::Person& person);

// Null if it is empty.
nlohmann::ordered_json TextOrNull(const std::string& text);

}  // namespace deme::views
