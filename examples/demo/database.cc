#include "database.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace {

using Result = Owned<duckdb_result, duckdb_destroy_result>;

void Check(Result& result) {
  if (const char* message = duckdb_result_error(&result.value)) throw QueryError(message);
}

void Check(duckdb_error_data failure) {
  if (failure == nullptr) return;
  Owned<duckdb_error_data, duckdb_destroy_error_data> owned;
  owned.value = failure;
  throw QueryError(duckdb_error_data_message(failure));
}

template <class T>
void ReleaseArrow(T* exported) {
  if (exported->release != nullptr) exported->release(exported);
}

class StreamedQuery : public Table {
 public:
  StreamedQuery(std::unique_ptr<Database> database, const std::string& sql)
      : database_(std::move(database)) {
    if (duckdb_prepare(database_->connection(), sql.c_str(), &statement_.value) != DuckDBSuccess) {
      throw QueryError(duckdb_prepare_error(statement_.value));
    }
    duckdb_execute_prepared_streaming(statement_.value, &result_.value);
    Check(result_);
    options_.value = duckdb_result_get_arrow_options(&result_.value);
    ReadSchema();
    batch_.arrow_schema = &schema_.value;
    batch_.arrow_array = &array_.value;
  }

  const gbt_batch* Next() override {
    ReleaseArrow(&array_.value);
    Owned<duckdb_data_chunk, duckdb_destroy_data_chunk> chunk;
    chunk.value = duckdb_fetch_chunk(result_.value);
    Check(result_);  // A failure gives no chunk, just as the end does.
    if (chunk.value == nullptr) return nullptr;
    Check(duckdb_data_chunk_to_arrow(options_.value, chunk.value, &array_.value));
    return &batch_;
  }

  double ShareRead() const override {
    return std::max(duckdb_query_progress(database_->connection()).percentage, 0.0) / 100;
  }

 private:
  void ReadSchema() {
    std::vector<duckdb_logical_type> types;
    std::vector<const char*> columns;
    for (uint64_t i = 0; i < duckdb_column_count(&result_.value); ++i) {
      types.push_back(duckdb_column_logical_type(&result_.value, i));
      columns.push_back(duckdb_column_name(&result_.value, i));
    }
    const duckdb_error_data failure = duckdb_to_arrow_schema(
        options_.value, types.data(), columns.data(), types.size(), &schema_.value);
    for (duckdb_logical_type& type : types) duckdb_destroy_logical_type(&type);
    Check(failure);
    names.assign(columns.begin(), columns.end());
  }

  std::unique_ptr<Database> database_;
  Owned<duckdb_prepared_statement, duckdb_destroy_prepare> statement_;
  Result result_;
  Owned<duckdb_arrow_options, duckdb_destroy_arrow_options> options_;
  Owned<ArrowSchema, ReleaseArrow> schema_;
  Owned<ArrowArray, ReleaseArrow> array_;
  gbt_batch batch_{};
};

}  // namespace

Database::Database() {
  if (duckdb_open(nullptr, &database_.value) != DuckDBSuccess ||
      duckdb_connect(database_.value, &connection_.value) != DuckDBSuccess) {
    throw std::runtime_error("DuckDB could not start");
  }
  // DuckDB is not to download anything, print anything, or write in the working directory.
  Query(R"(
      SET autoinstall_known_extensions = false;
      SET autoload_known_extensions = false;
      SET enable_progress_bar = true;
      SET enable_progress_bar_print = false;
      SET temp_directory = '';
      SET TimeZone = 'UTC';)");
}

std::vector<Database::Row> Database::Query(const std::string& sql) {
  Result result;
  duckdb_query(connection(), sql.c_str(), &result.value);
  Check(result);
  std::vector<Row> rows(duckdb_row_count(&result.value), Row(duckdb_column_count(&result.value)));
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t column = 0; column < rows[row].size(); ++column) {
      const std::unique_ptr<char, void (*)(void*)> text(
          duckdb_value_varchar(&result.value, column, row), duckdb_free);
      if (text) rows[row][column] = text.get();
    }
  }
  return rows;
}

std::unique_ptr<Table> Stream(std::unique_ptr<Database> database, const std::string& sql) {
  return std::make_unique<StreamedQuery>(std::move(database), sql);
}

std::string Quoted(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char c : text) quoted.append(c == quote ? 2 : 1, c);
  return quoted + quote;
}

std::string Joined(const std::vector<std::string>& parts) {
  return parts | std::views::join_with(',') | std::ranges::to<std::string>();
}
