// The part of DuckDB's C API that the demo calls, as of DuckDB 1.5. It is declared here so that the
// demo needs only the library, and no package of headers.
#pragma once

#include <cstdint>

#include "core/table/arrow_abi.h"

extern "C" {

using duckdb_arrow_options = struct DuckdbArrowOptions*;
using duckdb_connection = struct DuckdbConnection*;
using duckdb_data_chunk = struct DuckdbDataChunk*;
using duckdb_database = struct DuckdbDatabase*;
using duckdb_error_data = struct DuckdbErrorData*;
using duckdb_logical_type = struct DuckdbLogicalType*;
using duckdb_prepared_statement = struct DuckdbPreparedStatement*;

enum duckdb_state : uint32_t { DuckDBSuccess = 0, DuckDBError = 1 };

struct duckdb_result {
  uint64_t opaque[6];
};

struct duckdb_query_progress_type {
  double percentage;
  uint64_t rows_processed;
  uint64_t total_rows_to_process;
};

duckdb_state duckdb_open(const char* path, duckdb_database* database);
void duckdb_close(duckdb_database* database);
duckdb_state duckdb_connect(duckdb_database database, duckdb_connection* connection);
void duckdb_disconnect(duckdb_connection* connection);
void duckdb_free(void* memory);

duckdb_state duckdb_query(duckdb_connection connection, const char* sql, duckdb_result* result);
duckdb_query_progress_type duckdb_query_progress(duckdb_connection connection);
duckdb_state duckdb_prepare(duckdb_connection connection, const char* sql,
                            duckdb_prepared_statement* statement);
const char* duckdb_prepare_error(duckdb_prepared_statement statement);
duckdb_state duckdb_execute_prepared_streaming(duckdb_prepared_statement statement,
                                               duckdb_result* result);
void duckdb_destroy_prepare(duckdb_prepared_statement* statement);

const char* duckdb_result_error(duckdb_result* result);
uint64_t duckdb_row_count(duckdb_result* result);
uint64_t duckdb_column_count(duckdb_result* result);
const char* duckdb_column_name(duckdb_result* result, uint64_t column);
duckdb_logical_type duckdb_column_logical_type(duckdb_result* result, uint64_t column);
char* duckdb_value_varchar(duckdb_result* result, uint64_t column, uint64_t row);
duckdb_data_chunk duckdb_fetch_chunk(duckdb_result result);
void duckdb_destroy_logical_type(duckdb_logical_type* type);
void duckdb_destroy_data_chunk(duckdb_data_chunk* chunk);
void duckdb_destroy_result(duckdb_result* result);

duckdb_arrow_options duckdb_result_get_arrow_options(duckdb_result* result);
duckdb_error_data duckdb_to_arrow_schema(duckdb_arrow_options options, duckdb_logical_type* types,
                                         const char** names, uint64_t count, ArrowSchema* schema);
duckdb_error_data duckdb_data_chunk_to_arrow(duckdb_arrow_options options, duckdb_data_chunk chunk,
                                             ArrowArray* array);
const char* duckdb_error_data_message(duckdb_error_data error);
void duckdb_destroy_error_data(duckdb_error_data* error);
void duckdb_destroy_arrow_options(duckdb_arrow_options* options);
}
