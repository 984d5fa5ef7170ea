// Who waits for a resource that is busy, and in what order. No test depends on how long anything
// takes: a thread is known to be waiting when Linux says that it sleeps.
#include <unistd.h>

#include <atomic>
#include <fstream>

#include "capi/arguments.h"
#include "tests/reliability/support.h"

namespace gbt::test {
namespace {

// Runs `body` in the middle of a call that changes the resource, and leaves its streams empty.
void WhileBusy(gbt_quantile_resource* resource, const auto& body) {
  resource->core->FlushSummaries([&](const std::vector<ExportedSummary>&) { body(); });
}

// Starts a thread that will block, and returns once it has.
std::jthread StartWaiter(auto body) {
  std::atomic<pid_t> id = 0;
  std::jthread thread([&id, body] {
    id = gettid();
    body();
  });
  CHECK(Eventually([&] {
    std::string stat;
    std::getline(std::ifstream("/proc/self/task/" + std::to_string(id) + "/stat"), stat);
    return stat.contains(") S ");
  }));
  return thread;
}

TEST_CASE("beside a thread that adds without pause, stats waits for one add") {
  const MixedRows row(1, 2);
  const Resource resource = Create(4);
  for (int round = 0; round < 20; ++round) {
    std::jthread adder;
    std::jthread reader;
    int64_t rows = -1;
    WhileBusy(resource, [&] {
      adder = StartWaiter([&] {
        for (int i = 0; i < 200; ++i) Add(resource, row.batch());
      });
      reader = StartWaiter([&] { rows = Stats(resource).rows; });
    });
    Add(resource, row.batch());
    reader.join();
    REQUIRE(rows == 1);
  }
}

TEST_CASE("bucketize, and adding to a transaction, do not wait") {
  const MixedRows rows(0, 10);
  const gbt_batch batch = rows.batch();
  const Resource resource = Create(4);
  Call(gbt_quantile_resource_fit, resource, &batch, 4, nullptr);
  const std::vector<int32_t> ids = IdsOf(resource, batch, 10);
  const Transaction transaction = Begin(resource);
  WhileBusy(resource, [&] {
    CHECK((IdsOf(resource, batch, 10) == ids));
    REQUIRE_OK(gbt_transaction_add(transaction, &batch, error));
  });
}

}  // namespace
}  // namespace gbt::test
