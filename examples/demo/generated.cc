// A made-up table of numbers, text, times and gaps, given to gbtkit as plain columns.
#include <array>
#include <cmath>
#include <random>
#include <string_view>

#include "table.h"

namespace {

class GeneratedTable : public Table {
 public:
  GeneratedTable() {
    names = {"height", "income", "dice", "commute", "claim", "city", "joined"};
    for (size_t i = 0; i < numbers_.size(); ++i) {
      columns_[i].values = tensor_view_vector(numbers_[i].data(), TENSOR_FLOAT64, kBatchRows);
    }
    columns_[5].texts = cities_.data();
    columns_[5].num_texts = kBatchRows;
    columns_[6].values = tensor_view_vector(times_.data(), TENSOR_INT64, kBatchRows);
    columns_[6].unit = GBT_UNIT_ZONED_SECONDS;
    for (size_t i = 0; i < columns_.size(); ++i) columns_[i].name = names[i].c_str();
    batch_.described_columns = columns_.data();
    batch_.num_columns = std::ssize(columns_);
  }

  const gbt_batch* Next() override {
    if (batches_ == kBatches) return nullptr;
    ++batches_;
    for (int row = 0; row < kBatchRows; ++row) {
      numbers_[0][row] = 170 + 9 * Normal();
      numbers_[1][row] = Uniform() < 0.1 ? NAN : 40000 * std::exp(0.3 * Normal());
      numbers_[2][row] = std::floor(1 + 6 * Uniform()) + std::floor(1 + 6 * Uniform());
      numbers_[3][row] = (Uniform() < 0.6 ? 8.5 : 17.5) + Normal();
      numbers_[4][row] = Uniform() < 0.99 ? 0 : 5000 * Uniform();
      cities_[row] = Uniform() < 0.05 ? gbt_text{} : City();
      times_[row] = kStartOf2020 + std::llround(kFiveYears * std::sqrt(Uniform()));
    }
    return &batch_;
  }

  double ShareRead() const override { return static_cast<double>(batches_) / kBatches; }

 private:
  static constexpr int kBatchRows = 50'000;
  static constexpr int kBatches = 40;
  static constexpr int64_t kStartOf2020 = 1'577'836'800;
  static constexpr double kFiveYears = 1827 * 86'400;

  double Uniform() { return uniform_(random_); }
  double Normal() { return normal_(random_); }

  // The earlier ones are the more common.
  gbt_text City() {
    static constexpr auto kCities = std::to_array<std::string_view>(
        {"Lagos", "São Paulo", "Osaka", "Zürich", "Perth", "Tromsø", "Quito", "Pune"});
    const std::string_view city = kCities[static_cast<int>(Uniform() * Uniform() * kCities.size())];
    return {std::to_address(city.begin()), std::ssize(city)};
  }

  int batches_ = 0;
  std::mt19937_64 random_;
  std::uniform_real_distribution<double> uniform_;
  std::normal_distribution<double> normal_;
  std::array<std::array<double, kBatchRows>, 5> numbers_{};
  std::array<gbt_text, kBatchRows> cities_{};
  std::array<int64_t, kBatchRows> times_{};
  std::array<gbt_column, 7> columns_{};
  gbt_batch batch_{};
};

}  // namespace

std::unique_ptr<Table> GenerateTable() { return std::make_unique<GeneratedTable>(); }
