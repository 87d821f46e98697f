#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"
#include "core/results/reader.h"
#include "core/views/json.h"

namespace deme::views {

using Query = std::map<std::string, std::string>;

// Where a report gathers answers.
class Recorder {
 public:
  virtual ~Recorder() = default;

  virtual bool HasRoom() const = 0;
  virtual absl::Status Record(const std::string& path) = 0;
};

// Everything that the page asks about one job, by path. The dashboard answers from it as requests
// come, and a report holds a selection of its answers. A model may add to the views of a condition
// and its runs, and has the paths below a single run to itself. Safe to share between threads.
class JobViews {
 public:
  // How an answer reaches a browser.
  struct Delivery {
    // For a download; otherwise empty.
    std::string file_name;
    std::string content_type = "application/json";
    // Whether asking again gives the same while the results do not change.
    bool repeatable = true;
  };

  // Those of the design's model. `source` must outlive them.
  static std::unique_ptr<JobViews> Of(const Design& design, const StretchSource& source);

  JobViews(const Design& design, const StretchSource& source) : design_(design), source_(source) {}
  virtual ~JobViews() = default;

  // `path` is below the job's own, such as "conditions/0/runs"; docs/dashboard.md lists them.
  absl::StatusOr<std::string> Get(const std::string& path, const Query& query = {});
  Delivery DeliveryOf(const std::string& path) const;

  // Records what a report needs for one condition's page, without replays.
  virtual absl::Status RecordCondition(Recorder& recorder, int64_t condition) const;
  // Records replays for a report that holds this many conditions, and names them in a phrase.
  virtual absl::StatusOr<std::string> RecordReplays(Recorder& /*recorder*/,
                                                    int64_t /*conditions*/) const {
    return "";
  }

  const Design& design() const { return design_; }
  const StretchSource& source() const { return source_; }

 protected:
  using Path = std::span<const std::string>;
  using Readers = std::vector<results::Reader*>;

  // These two give the part that all models have, and serve `readers` from the same scan. An
  // override adds its own readers and keys.
  virtual absl::StatusOr<Json> ConditionView(int64_t condition, Readers readers) const;
  virtual absl::StatusOr<Json> RunsView(int64_t condition, int64_t first, Readers readers) const;

  // A view of the whole job that only this model has.
  virtual absl::StatusOr<std::string> JobView(const std::string& /*name*/) const {
    return NoSuchView();
  }
  // `path` is below that of the run, which the design has.
  virtual absl::StatusOr<std::string> RunView(int64_t /*condition*/, int64_t /*replicate*/,
                                              Path /*path*/, const Query& /*query*/) {
    return NoSuchView();
  }
  virtual Delivery RunDelivery(const std::string& /*replicate*/, Path /*path*/) const { return {}; }

  static absl::Status NoSuchView() { return absl::NotFoundError("a job has no such view"); }
  // NOT_FOUND, naming the `noun`, unless `text` is a number below `count`.
  static absl::StatusOr<int64_t> Index(const std::string& text, const char* noun,
                                       int64_t count = INT32_MAX);
  static std::string ValueOf(const Query& query, const std::string& name,
                             const std::string& otherwise = "");

 private:
  absl::StatusOr<std::string> OfCondition(int64_t condition, Path path, const Query& query);

  Design design_;
  const StretchSource& source_;
};

}  // namespace deme::views
