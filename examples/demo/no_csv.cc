// Built in place of csv.cc where Arrow is not installed.
#include <stdexcept>

#include "table.h"

std::unique_ptr<Table> OpenCsv(const std::string& /*path*/, char /*separator*/) {
  throw std::runtime_error(
      "reading CSV needs Apache Arrow 25 or later, which this build did not find. "
      "./dev installs it if micromamba, mamba or conda is on the PATH.");
}
