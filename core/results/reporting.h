#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/results/cost_course.h"
#include "core/results/outcomes.h"
#include "core/results/reader.h"
#include "core/results/tables.h"

namespace deme {

namespace views {
class JobViews;
}

// What a model shows of its results. Implementations hold no state. A model whose stretches have
// the plain record needs none of its own: see core/plain/reporting.h.
class Reporting {
 public:
  using Texts = std::vector<std::string>;
  // `path` is within a result folder.
  using FileOutput = std::function<absl::Status(const std::string& path, const std::string& bytes)>;

  // Something about a finished run that people should know. The overview counts such runs.
  struct Caveat {
    std::string label;
    std::function<bool(const v1::Stretch&, int64_t run)> applies;
  };

  // The parts of a stored stretch that grow with its recorded steps.
  struct RowBytes {
    // This part grows with its runs as well.
    double of_runs = 0;
    double of_block = 0;
  };

  // A POST to /api/v1/NAME that is about no job. The answer is JSON.
  struct Route {
    std::string name;
    std::function<absl::StatusOr<std::string>(const std::string& body)> answer;
  };

  virtual ~Reporting() = default;

  // Readers see only a block's latest stretch. This replaces it with the next one, and may keep
  // what that leaves out.
  virtual void Update(v1::Stretch& latest, const v1::Stretch& next) const { latest = next; }

  // `CommonTables`, and then any others that the model can have.
  virtual std::vector<results::Table> Tables(const v1::Experiment& experiment) const = 0;

  // A reader that writes a result folder's other files, if there are any; the subfolders that they
  // go in; and whether a file there is named like one of them.
  virtual std::unique_ptr<results::Reader> FileWriter(const v1::Experiment& /*experiment*/,
                                                      const FileOutput& /*output*/) const {
    return nullptr;
  }
  virtual Texts FileFolders() const { return {}; }
  virtual bool IsOwnFile(const std::string& /*name*/) const { return false; }
  // The paths of those that have no such pattern, since the experiment names them.
  virtual Texts NamedFiles(const v1::Experiment& /*experiment*/) const { return {}; }

  // The overview's columns, and its rows for one condition. `leading` is the usual start of either:
  // what tells the condition from the others, and its number of runs.
  virtual Texts OverviewColumns(const Design& design, Texts leading) const = 0;
  virtual std::vector<Texts> OverviewRows(const Design& design, const results::Outcomes& outcomes,
                                          Texts leading) const = 0;
  virtual std::vector<Caveat> Caveats() const { return {}; }

  // The measures that matter most in one condition. `compare` takes them by default, and a sweep's
  // page opens on the first. If no condition has any, both take the fallback.
  virtual Texts MainMeasures(const v1::Model& settings) const = 0;
  virtual std::string FallbackMeasure() const { return ""; }

  // Null unless its runs count their cost in steps. They can then be summed up and compared by
  // that.
  virtual const results::CostCourse* Costs() const { return nullptr; }

  // For estimating a checkpoint's size.
  virtual RowBytes BytesOfRows(const v1::Stretch& stretch) const = 0;

  // What the page asks about one job. `source` must outlive it.
  virtual std::unique_ptr<views::JobViews> Views(const Design& design,
                                                 const StretchSource& source) const = 0;
  virtual std::vector<Route> Routes() const { return {}; }
};

}  // namespace deme
