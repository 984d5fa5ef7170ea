#include "job.h"

#include <filesystem>
#include <fstream>
#include <iterator>

namespace bench {

Job::Job(const std::string& line) {
  std::istringstream fields(line);
  for (std::string name; std::getline(fields, name, '=');)
    std::getline(fields, fields_[name], '\t');
  reply_.precision(std::numeric_limits<double>::max_digits10);
}

const std::string& Job::Text(const std::string& name) const {
  const auto field = fields_.find(name);
  if (field == fields_.end()) throw std::runtime_error("the job has no field " + name);
  return field->second;
}

std::vector<int64_t> Job::Counts(const std::string& name) const {
  std::istringstream words(Text(name));
  return {std::istream_iterator<int64_t>(words), {}};
}

tensor_dtype Job::Dtype(const std::string& name) const {
  for (tensor_dtype dtype = TENSOR_BOOL; dtype <= TENSOR_COMPLEX128; ++dtype) {
    if (Text(name) == tensor_dtype_name(dtype)) return dtype;
  }
  throw std::runtime_error("unknown type " + Text(name));
}

std::vector<std::byte> Job::Read(const std::string& name) const {
  std::vector<std::byte> bytes = Buffer(std::filesystem::file_size(Text(name)));
  std::ifstream file(Text(name), std::ios::binary);
  file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  if (!file) throw std::runtime_error("could not read " + Text(name));
  return bytes;
}

void Job::Write(const std::string& file, std::span<const std::byte> bytes) const {
  std::ofstream out(std::filesystem::path(Text("out")) / file, std::ios::binary);
  out.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  if (!out.flush()) throw std::runtime_error("could not write " + file);
}

}  // namespace bench
