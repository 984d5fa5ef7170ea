// Built in place of the file readers where DuckDB is not installed.
#include <stdexcept>

#include "table.h"

std::unique_ptr<Table> OpenFile(const std::string& /*path*/, std::optional<char> /*separator*/) {
  throw std::runtime_error(
      "reading a file needs the library of DuckDB 1.5, which this build did not find. "
      "./dev installs it if micromamba, mamba or conda is on the PATH.");
}
