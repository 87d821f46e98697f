#pragma once

// The language of docs/rules.md. Like the simulations, it links nothing but core/math.

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "core/models/creatures/formula/program.h"
#include "core/models/creatures/formula/tokens.h"

namespace deme::formula {

inline constexpr size_t kMaxBytes = 2000;
// Of brackets, functions, signs and powers within each other.
inline constexpr int kMaxNesting = 50;

// Where a value will be, or else why there is none.
struct Compiled {
  Slot slot = 0;
  std::string error;
};

// Gives the meaning of a name that the language does not have itself.
using Lookup = std::function<Compiled(const Token& name)>;

// Only a formula about a whole episode has `total`, `mean`, `highest`, `lowest` and `last`.
enum class Span { kStep, kEpisode };

// Adds a formula to `program`. An error reads "NAME: column 7: CAUSE".
Compiled Compile(const std::string& name, std::string_view text, Span span, const Lookup& lookup,
                 Program& program);

// Whether the language has this word itself.
bool IsReserved(std::string_view word);

}  // namespace deme::formula
