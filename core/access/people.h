#pragma once

// Telling apart the holders of a cluster's client secret, and people with a secret of their own.

#include <functional>
#include <optional>
#include <string>

#include "core/access/credentials.h"

namespace deme {

// The name of the person with this fingerprint, if there is one. It does not block.
using PersonFinder = std::function<std::optional<std::string>(const std::string& fingerprint)>;

// What stands for a secret in a cookie. Browsers send one to every port of a host, so it must not
// be the secret itself.
std::string PassOf(const std::string& secret);
// What a coordinator keeps of a person's pass. New credentials for the cluster make it void.
std::string FingerprintOf(const std::string& pass, const Credentials& coordinator);
// The person's name, an empty one for the client secret, and nothing for a stranger.
std::optional<std::string> HolderOf(const std::string& pass, const Credentials& coordinator,
                                    const PersonFinder& find_person);

absl::Status CheckPersonName(const std::string& name);
// Of whoever runs this process; empty if it is not known, or would not do as a person's name.
std::string LoginName();

}  // namespace deme
