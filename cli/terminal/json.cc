#include "cli/terminal/json.h"

#include <nlohmann/json.hpp>

#include "cli/terminal/output.h"

namespace deme::cli {
namespace {

std::string Dump(const nlohmann::ordered_json& value, int indent) {
  return value.dump(indent, ' ', /*ensure_ascii=*/true,
                    nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace

std::string IndentedJson(const nlohmann::ordered_json& value) { return Dump(value, 2); }

void PrintJson(const nlohmann::ordered_json& value) { Print(IndentedJson(value)); }

std::string JsonString(const std::string& text) { return Dump(text, -1); }

}  // namespace deme::cli
