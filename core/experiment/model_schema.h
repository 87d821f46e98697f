#pragma once

namespace deme {

// What the reader needs to know of a model, beyond its messages.
class ModelSchema {};

}  // namespace deme
