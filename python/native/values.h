#pragma once

// Between C++ values and Python's. All of these need the GIL.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string_view>
#include <utility>
#include <vector>

#include "core/experiment/formats/numpy.h"

namespace deme::python {

namespace nb = nanobind;

// Bytes that are not UTF-8, as a path may have, are replaced.
nb::str Text(std::string_view bytes);

// As `json.loads` gives it.
nb::object FromJson(const nlohmann::ordered_json& json);

template <typename Number, size_t kAxes>
using ArrayIn = nb::ndarray<const Number, nb::ndim<kAxes>, nb::c_contig, nb::device::cpu>;

input::Matrix MatrixOf(const ArrayIn<double, 2>& array);

// A NumPy array that owns `values`.
template <typename Number>
nb::object ToArray(std::vector<Number> values, std::initializer_list<size_t> shape) {
  // NumPy takes no null address, even for an empty array.
  values.reserve(1);
  auto* held = new std::vector<Number>(std::move(values));
  const nb::capsule owner(
      held, [](void* vector) noexcept { delete static_cast<std::vector<Number>*>(vector); });
  return nb::cast(nb::ndarray<nb::numpy, Number>(held->data(), shape, owner));
}

template <typename Number>
nb::object ToArray(std::vector<Number> values) {
  const size_t size = values.size();
  return ToArray(std::move(values), {size});
}

// Rows of red, green and blue, from pixels that are 0xrrggbb.
nb::object ToImage(const std::vector<uint32_t>& pixels, size_t width, size_t height);

}  // namespace deme::python
