#include "core/models/ecosystem/results/reporting.h"

namespace deme {

const Reporting& EcosystemReporting() {
  static const Reporting reporting;
  return reporting;
}

}  // namespace deme
