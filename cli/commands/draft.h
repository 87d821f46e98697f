#pragma once

#include <functional>
#include <string>

#include "core/base/status.h"
#include "core/folder/draft_folder.h"

namespace deme::cli {

// Lets `write` fill and publish a draft of the folder `out`. Until it is published, a stop signal
// removes the draft and ends the process at once, with status 1, whatever `write` is doing.
absl::Status WithDraft(const std::string& out,
                       const std::function<absl::Status(DraftFolder&)>& write);

}  // namespace deme::cli
