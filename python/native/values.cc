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

nb::object ToImage(const std::vector<uint32_t>& pixels, size_t width, size_t height) {
  std::vector<uint8_t> channels(3 * pixels.size());
  uint8_t* channel = channels.data();
  for (const uint32_t pixel : pixels) {
    *channel++ = pixel >> 16 & 0xff;
    *channel++ = pixel >> 8 & 0xff;
    *channel++ = pixel & 0xff;
  }
  return ToArray(std::move(channels), {height, width, 3});
}

}  // namespace deme::python
