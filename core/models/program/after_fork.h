#pragma once

// Calls for the forked child of a process with threads, which must not wait for a lock that another
// thread held. The C library has such calls too, but not in the oldest version that deme runs on.

#include <string>

namespace deme::program {

// Closes every descriptor from `first` on.
void CloseDescriptorsFrom(int first);

// What `strerror` says of a value of `errno`.
std::string ErrorText(int error);

// Of a signal that ends a process, such as "SIGSEGV". The real-time signals are all "SIGRT".
std::string SignalName(int signal);

}  // namespace deme::program
