#include "python/native/values.h"

#include <nlohmann/json.hpp>

#include "python/native/unlocked.h"

namespace deme::python {

nb::str Text(std::string_view bytes) {
  PyObject* text = PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace");
  if (text == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(text);
}

nb::object FromJson(const nlohmann::ordered_json& json) {
  const std::string text =
      json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
  return CallPython(nb::module_::import_("json").attr("loads"), nb::make_tuple(Text(text)));
}

input::Matrix MatrixOf(const ArrayIn<double, 2>& array) {
  return {array.shape(0), array.shape(1), {array.data(), array.data() + array.size()}};
}

}  // namespace deme::python
