#pragma once

namespace deme::cli {

// From now on SIGINT and SIGTERM ask for an orderly stop. A SIGINT over a second later ends the
// process at once.
void CatchStopSignals();

// Whether a stop has been asked for, waiting up to `seconds` for it.
bool AwaitStopSignal(double seconds);
void AwaitStopSignal();

}  // namespace deme::cli
