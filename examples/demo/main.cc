// Streams a table into gbtkit, and shows what it learned about each numeric column.
#include <gbtkit/gbtkit.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <string_view>

#include "table.h"

namespace {

constexpr int64_t kBuckets = 255;
constexpr int kBars = 20;

gbt_error error;

void Check(gbt_status status) {
  if (status != GBT_OK) throw std::runtime_error(error.message);
}

double Seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Adds every batch and cuts the buckets. Returns the seconds that gbtkit took.
double Fit(gbt_quantile_resource* resource, Table& table) {
  double spent = 0;
  double last_report = Seconds();
  int64_t rows = 0;
  while (table.ReadBatch()) {
    std::vector<tensor_view> views;
    for (const Column& column : table.columns) {
      const auto& cells = column.batch;
      views.push_back(tensor_view_vector(cells.data(), TENSOR_FLOAT64, std::ssize(cells)));
    }
    gbt_batch batch{};
    batch.columns = views.data();
    batch.num_columns = std::ssize(views);

    const double start = Seconds();
    Check(gbt_quantile_resource_add(resource, &batch, &error));
    spent += Seconds() - start;

    rows += views[0].shape[0];
    if (Seconds() - last_report >= 1) {
      std::fprintf(stderr, "%3.0f%%  %" PRId64 " rows\n", 100 * table.ShareRead(), rows);
      last_report = Seconds();
    }
  }
  if (rows == 0) throw std::runtime_error(std::string("there are no rows\n") + kCsvForm);
  const double start = Seconds();
  Check(gbt_quantile_resource_flush(resource, kBuckets, nullptr, &error));
  return spent + Seconds() - start;
}

// Bars of equal width from min to max. Their heights are differences of the sketch's ranks.
std::string Histogram(const gbt_quantile_resource* resource, int64_t feature, double min,
                      double max) {
  std::array<double, kBars> edges{};
  for (int i = 0; i < kBars; ++i) edges[i] = std::lerp(min, max, (i + 1.0) / kBars);
  const tensor_view view = tensor_view_vector(edges.data(), TENSOR_FLOAT64, kBars);
  std::array<double, kBars> heights{};
  Check(gbt_quantile_resource_ranks(resource, feature, &view, heights.data(), &error));
  std::adjacent_difference(heights.begin(), heights.end(), heights.begin());

  constexpr std::array kBlocks = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const double tallest = std::ranges::max(heights);
  std::string bars;
  for (const double height : heights) {
    bars += kBlocks[height > 0 ? static_cast<int>(std::ceil(height / tallest * 8)) : 0];
  }
  return bars;
}

void PrintColumns(const gbt_quantile_resource* resource, const std::vector<Column>& columns) {
  gbt_bucketizer* snapshot = nullptr;
  Check(gbt_quantile_resource_get_bucket_boundaries(resource, &snapshot, &error));
  const std::unique_ptr<gbt_bucketizer, void (*)(gbt_bucketizer*)> bucketizer(
      snapshot, gbt_bucketizer_destroy);

  int width = 6;
  for (const Column& column : columns) width = std::max<int>(width, column.name.size());
  std::printf("%-*s %9s %8s %8s %10s %12s %-*s max\n", width, "column", "rows", "missing",
              "buckets", "rank error", "min", kBars, "");
  for (int64_t i = 0; i < std::ssize(columns); ++i) {
    if (!columns[i].first_text.empty()) continue;
    gbt_feature_stats stats;
    gbt_feature_buckets buckets;
    Check(gbt_quantile_resource_stats(resource, i, &stats, &error));
    // A separator at the end of each line leaves such a column.
    if (columns[i].name.empty() && stats.missing_rows == stats.rows) continue;
    Check(gbt_bucketizer_view_feature(bucketizer.get(), i, &buckets, &error));
    std::printf("%-*s %9" PRId64 " %8" PRId64 " %8" PRId64, width, columns[i].name.c_str(),
                stats.rows, stats.missing_rows, buckets.boundaries.shape[0]);
    if (stats.total_weight > 0) {
      const double min = stats.min.as.real;
      const double max = stats.max.as.real;
      // An infinite range has no bars of equal width.
      const bool has_bars = std::isfinite(min) && std::isfinite(max);
      std::printf(" %9.4f%% %12.6g %-*s %.6g", 100 * stats.certified_error, min, kBars,
                  has_bars ? Histogram(resource, i, min, max).c_str() : "", max);
    }
    std::printf("\n");
  }
  std::printf("\nRank error is a proven bound, as a share of the rows.\n");
}

void Run(Table& table) {
  const double start = Seconds();
  gbt_quantile_resource* created = nullptr;
  Check(gbt_quantile_resource_create(std::ssize(table.columns), nullptr, &created, &error));
  const std::unique_ptr<gbt_quantile_resource, void (*)(gbt_quantile_resource*)> resource(
      created, gbt_quantile_resource_destroy);
  const double spent = Fit(resource.get(), table);

  std::string text_columns;
  bool has_numbers = false;
  for (const Column& column : table.columns) {
    has_numbers |= column.first_text.empty();
    if (!column.first_text.empty()) {
      text_columns += "Left out as text: " + column.name + " (" + column.first_text + ")\n";
    }
  }
  if (!has_numbers) throw std::runtime_error("no column is numeric\n" + text_columns + kCsvForm);

  PrintColumns(resource.get(), table.columns);
  std::printf("%sTook %.0f ms, of which %.1f ms in gbtkit %s on the %s target.\n",
              text_columns.c_str(), 1000 * (Seconds() - start), 1000 * spent, gbt_version(),
              gbt_simd_target());
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view separator = argc > 2 ? argv[2] : ",";
  if (argc > 3 || separator.size() != 1 || (argc > 1 && argv[1][0] == '-')) {
    std::fprintf(stderr, "usage: demo [FILE.csv [SEPARATOR]]\nSEPARATOR is one character.\n");
    return 2;
  }
  try {
    Run(*(argc > 1 ? OpenCsv(argv[1], separator[0]) : GenerateTable()));
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s: %s\n", argc > 1 ? argv[1] : "demo", failure.what());
    return 1;
  }
}
