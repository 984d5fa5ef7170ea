#include <cmath>
#include <random>

#include "table.h"

namespace {

class GeneratedTable : public Table {
 public:
  GeneratedTable() {
    for (const char* name : {"height", "income", "wait", "dice", "commute", "claim"}) {
      columns.push_back({name, std::vector<double>(kBatchRows), ""});
    }
  }

  bool ReadBatch() override {
    if (batches_ == kBatches) return false;
    ++batches_;
    for (int row = 0; row < kBatchRows; ++row) {
      columns[0].batch[row] = 170 + 9 * Normal();
      columns[1].batch[row] = Uniform() < 0.1 ? NAN : 40000 * std::exp(0.3 * Normal());
      columns[2].batch[row] = -std::log(1 - Uniform());
      columns[3].batch[row] = std::floor(1 + 6 * Uniform()) + std::floor(1 + 6 * Uniform());
      columns[4].batch[row] = (Uniform() < 0.6 ? 8.5 : 17.5) + Normal();
      columns[5].batch[row] = Uniform() < 0.99 ? 0 : 5000 * Uniform();
    }
    return true;
  }

  double ShareRead() const override { return static_cast<double>(batches_) / kBatches; }

 private:
  static constexpr int kBatchRows = 50'000;
  static constexpr int kBatches = 40;

  double Uniform() { return uniform_(random_); }
  double Normal() { return normal_(random_); }

  int batches_ = 0;
  std::mt19937_64 random_;
  std::uniform_real_distribution<double> uniform_;
  std::normal_distribution<double> normal_;
};

}  // namespace

std::unique_ptr<Table> GenerateTable() { return std::make_unique<GeneratedTable>(); }
