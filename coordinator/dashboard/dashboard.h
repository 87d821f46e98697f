#pragma once

namespace httplib {
class Server;
}

namespace deme {

class Coordinator;
class Store;

// Adds the page at / and its API under /api/v1/. Access is the server's business: every one of
// these routes needs a client's rights. The second argument must outlive the server's threads.
void AddDashboard(httplib::Server& server, Coordinator& coordinator);

// The same for the one job of a result folder, which nothing can change.
void AddDashboard(httplib::Server& server, Store& folder);

}  // namespace deme
