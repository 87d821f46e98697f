#pragma once

#include <string>

// Each target reads any bytes, and gives what was wrong with the reader's behaviour, or nothing.
// scripts/fuzz runs them under libFuzzer, and each has a folder of inputs in corpus/.
namespace deme::fuzz {

using Target = std::string (*)(const std::string& bytes);

// By the name of its folder; null for any other name.
Target TargetNamed(const std::string& name);

// As a reward, as a measure and as a list of senses.
std::string FuzzFormula(const std::string& bytes);

}  // namespace deme::fuzz
