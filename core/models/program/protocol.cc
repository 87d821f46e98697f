#include "core/models/program/protocol.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "core/base/unicode.h"
#include "core/math/random.h"
#include "core/models/program/answer_reader.h"
#include "core/models/program/program_limits.h"

namespace deme::program {
namespace {

using Json = nlohmann::json;

// Nothing if it is not the name of a value.
std::optional<std::string> ValueNamed(const std::string& name, const v1::Program& program,
                                      uint32_t seed, int64_t replicate) {
  for (const v1::Program::Parameter& parameter : program.parameters()) {
    if (parameter.name() != name) continue;
    const Json value = Json::parse(parameter.value(), nullptr, /*allow_exceptions=*/false);
    return value.is_string() ? value.get<std::string>() : parameter.value();
  }
  if (name == "seed") return std::to_string(seed);
  if (name == "replicate") return std::to_string(replicate);
  return std::nullopt;
}

// Python and C print words for numbers that JSON lacks. This puts `null` for them.
std::string WithNulls(std::string_view line) {
  std::string json;
  json.reserve(line.size());
  bool in_text = false;
  while (!line.empty()) {
    size_t size = in_text && line[0] == '\\' ? std::min<size_t>(2, line.size()) : 1;
    if (line[0] == '"') in_text = !in_text;
    const size_t sign = line[0] == '-' ? 1 : 0;
    size_t end = sign;
    while (!in_text && end < line.size() && absl::ascii_isalpha(line[end])) ++end;
    size = std::max(size, end);
    const std::string word = absl::AsciiStrToLower(std::string(line.substr(sign, end - sign)));
    json += word == "nan" || word == "inf" || word == "infinity" ? "null" : line.substr(0, size);
    line.remove_prefix(size);
  }
  return json;
}

}  // namespace

uint32_t SeedOf(uint64_t experiment_seed, int64_t replicate) {
  constexpr uint32_t kMask = 0x7fffffff;
  Random keys({.seed = experiment_seed}, 0);
  auto seed = static_cast<uint32_t>(replicate);
  // Each step can be undone within 31 bits, so no two replicates meet.
  for (int round = 0; round < 4; ++round) {
    seed = ((seed + keys.Bits()) * 0x9e3779b1) & kMask;
    seed ^= seed >> 15;
  }
  return seed;
}

std::string RequestLine(const v1::Program& program, uint32_t seed, int64_t replicate) {
  std::string line = R"({"parameters": {)";
  for (const v1::Program::Parameter& parameter : program.parameters()) {
    // A name has nothing that needs an escape.
    absl::StrAppend(&line, line.back() == '{' ? "\"" : ", \"", parameter.name(),
                    "\": ", parameter.value());
  }
  absl::StrAppend(&line, R"(}, "seed": )", seed, R"(, "replicate": )", replicate, "}\n");
  return line;
}

std::vector<std::string> FilledArguments(const v1::Program& program, uint32_t seed,
                                         int64_t replicate) {
  std::vector<std::string> arguments;
  for (const std::string& pattern : program.command().arguments()) {
    std::string& argument = arguments.emplace_back();
    for (size_t at = 0; at < pattern.size(); ++at) {
      const size_t end = pattern[at] == '{' ? pattern.find_first_of("{}", at + 1) : pattern.npos;
      std::optional<std::string> value;
      if (end != pattern.npos && pattern[end] == '}') {
        value = ValueNamed(pattern.substr(at + 1, end - at - 1), program, seed, replicate);
      }
      argument += value.value_or(pattern.substr(at, 1));
      if (value) at = end;
    }
  }
  return arguments;
}

CourseHash Answer::Hash() const {
  CourseHash hash;
  hash.Add(std::array<uint64_t, 2>{measures.size(), series.size()});
  for (const auto& [name, value] : measures) {
    hash.Add(name);
    hash.Add(std::array{value});
  }
  for (const auto& [name, values] : series) {
    hash.Add(name);
    hash.Add(values);
  }
  return hash;
}

absl::StatusOr<std::optional<Answer>> ReadAnswer(std::string_view line) {
  const size_t start = line.find_first_not_of(" \t\r");
  if (start == line.npos || line[start] != '{') return std::nullopt;
  if (line.find("\"measures\"") == line.npos) return std::nullopt;
  absl::StatusOr<std::optional<Answer>> answer = ParseAnswer(line);
  if (absl::IsDataLoss(answer.status())) answer = ParseAnswer(WithNulls(line));
  if (!absl::IsDataLoss(answer.status())) return answer;
  return absl::InvalidArgumentError("it is not one line of valid JSON");
}

bool IsValidName(const std::string& name) {
  const auto is_barred = [](char letter) { return absl::ascii_iscntrl(letter) || letter == '/'; };
  return !name.empty() && name.size() <= kMaxNameBytes && IsUtf8(name) &&
         std::ranges::none_of(name, is_barred);
}

}  // namespace deme::program
