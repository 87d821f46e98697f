#pragma once

#include "core/base/thread_pool.h"

namespace deme::python {
using Team = ThreadPool;
}  // namespace deme::python
