#include "core/models/creatures/results/reporting.h"

namespace deme {

const Reporting& CreaturesReporting() {
  static const Reporting reporting;
  return reporting;
}

}  // namespace deme
