#pragma once

namespace deme {

// What a model shows of its results.
class Reporting {};

}  // namespace deme
