#include "python/native/errors.h"

#include <exception>

#include "core/experiment/fault.h"
#include "python/native/bindings.h"
#include "python/native/unlocked.h"
#include "python/native/values.h"

namespace deme::python {
namespace {

struct Failure : std::exception {
  explicit Failure(absl::Status cause) : status(std::move(cause)) {}

  absl::Status status;
};

void Translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Failure& failure) {
    const Fault fault = FaultOf(failure.status);
    const nb::object error = CallPython(
        nb::module_::import_("deme._errors").attr("from_status"),
        nb::make_tuple(Text(absl::StatusCodeToString(failure.status.code())), Text(fault.file),
                       fault.line, Text(fault.key), Text(fault.cause)));
    PyErr_SetObject(error.type().ptr(), error.ptr());
  }
}

}  // namespace

void Take(const absl::Status& status) {
  if (!status.ok()) throw Failure(status);
}

absl::Status OfArgument(const std::string& key, const absl::Status& status) {
  return status.ok() ? status : ToStatus({.key = key, .cause = MessageOf(status)});
}

void BindErrors() { nb::register_exception_translator(Translate); }

}  // namespace deme::python
