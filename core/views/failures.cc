#include "core/views/failures.h"

#include <algorithm>
#include <functional>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/views/limits.h"

namespace deme::views {
namespace {

constexpr std::string_view kBeforeWorker = "; worker ";
constexpr size_t kMostExactCauses = 12;
// The page names one fewer, and so knows whether there are more.
constexpr size_t kMostConditionsOfCause = 13;

}  // namespace

void Causes::Add(const std::string& text, int64_t condition, int64_t replicate) {
  Merge({text, replicate, {condition}});
  if (ignores_numbers_ || causes_.size() <= kMostExactCauses) return;
  ignores_numbers_ = true;
  for (Cause& cause : std::exchange(causes_, {})) Merge(std::move(cause));
}

void Causes::Merge(Cause cause) {
  cause.key = cause.text;
  if (const size_t name = cause.key.find(kBeforeWorker); name != std::string::npos)
    cause.key.erase(name, cause.key.find(' ', name + kBeforeWorker.size()) - name);
  if (ignores_numbers_) {
    std::erase_if(cause.key, [](char letter) {
      return absl::ascii_isdigit(letter) || letter == '.' || letter == '-';
    });
  }
  const auto same = std::ranges::find(causes_, cause.key, &Cause::key);
  if (same == causes_.end()) {
    if (causes_.size() < kMaxCauses) return causes_.push_back(std::move(cause));
    others_ += cause.count;
    return;
  }
  same->count += cause.count;
  same->varies |= same->text != cause.text;
  for (const int64_t condition : cause.conditions) {
    std::vector<int64_t>& listed = same->conditions;
    if (listed.size() < kMostConditionsOfCause && std::ranges::count(listed, condition) == 0)
      listed.push_back(condition);
  }
}

Json Causes::List() const {
  std::vector<Cause> causes = causes_;
  std::ranges::stable_sort(causes, std::greater(), &Cause::count);
  Json list = Json::array();
  for (const Cause& cause : causes) {
    list.push_back({{"cause", cause.text},
                    {"count", cause.count},
                    {"varies", cause.varies},
                    {"conditions", cause.conditions},
                    {"replicate", cause.replicate}});
  }
  if (others_ > 0) list.push_back({{"cause", nullptr}, {"count", others_}});
  return list;
}

absl::Status FailureReader::AddBlock(const results::Condition& condition,
                                     const results::StoredBlock& block) {
  const int64_t first = block.block.first_replicate();
  for (int64_t run = 0; block.status == results::RunStatus::kFailed && run < block.block.runs();
       ++run) {
    runs_.Add(block.failure, condition.index, first + run);
  }
  if (!block.last || block.last->search().failed_so_far() == 0) return absl::OkStatus();
  return condition.rescan(
      {.first_replicate = first, .end_replicate = first + 1, .end_step = block.last->end_step()},
      [&](const v1::Stretch& stretch) {
        for (const v1::SearchRecord::Failure& failure : stretch.search().failures())
          candidates_.Add(failure.cause(), condition.index, first);
        return absl::OkStatus();
      });
}

}  // namespace deme::views
