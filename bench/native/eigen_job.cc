// The `assign` job in Eigen, which knows the type and the rank when it is compiled.
#include <unsupported/Eigen/CXX11/Tensor>

#include "job.h"

namespace bench {
namespace {

template <int kRank>
Eigen::DSizes<Eigen::Index, kRank> Sizes(const Job& job, const std::string& name) {
  Eigen::DSizes<Eigen::Index, kRank> sizes;
  std::ranges::copy(job.Counts(name), sizes.begin());
  return sizes;
}

template <class T, int kRank>
void AssignAs(Job& job) {
  using Map = Eigen::TensorMap<Eigen::Tensor<T, kRank, Eigen::RowMajor>>;
  const auto begin = Sizes<kRank>(job, "begin");
  const auto end = Sizes<kRank>(job, "end");
  const auto strides = Sizes<kRank>(job, "strides");
  Eigen::DSizes<Eigen::Index, kRank> extents;
  for (int axis = 0; axis < kRank; ++axis) {
    extents[axis] = (std::abs(end[axis] - begin[axis]) - 1) / std::abs(strides[axis]) + 1;
  }
  std::vector<std::byte> tensor_bytes = job.Read("tensor");
  std::vector<std::byte> value_bytes = job.Read("value");
  Map tensor(reinterpret_cast<T*>(tensor_bytes.data()), Sizes<kRank>(job, "shape"));
  Map value(reinterpret_cast<T*>(value_bytes.data()), extents);

  const std::string& action = job.Text("action");
  const auto time = [&](const auto& part) {
    if (action == "write") job.Time([&] { part() = value; });
    if (action == "read") job.Time([&] { value = part(); });
    if (action == "fill") job.Time([&] { part().setConstant(*value.data()); });
  };
  if (action == "transpose") {
    if constexpr (kRank == 2) {
      const Map columns(value.data(), extents[1], extents[0]);
      job.Time([&] { tensor = columns.shuffle(std::array{1, 0}); });
    }
  } else if (std::ranges::count(strides, 1) == kRank) {
    time([&] { return tensor.slice(begin, extents); });
  } else {
    time([&] { return tensor.stridedSlice(begin, end, strides); });
  }
  job.Write("result", action == "read" ? value_bytes : tensor_bytes);
  job.Reply("version", EIGEN_VERSION_STRING);
}

template <class T>
void AssignAs(Job& job) {
  job.Counts("shape").size() == 2 ? AssignAs<T, 2>(job) : AssignAs<T, 3>(job);
}

// A copy needs only the element's size, and Eigen has the most vector code for floats.
void Assign(Job& job) {
  const int64_t size = tensor_dtype_size(job.Dtype("dtype"));
  if (size == 1) AssignAs<uint8_t>(job);
  if (size == 2) AssignAs<Eigen::half>(job);
  if (size == 4) AssignAs<float>(job);
  if (size == 8) AssignAs<double>(job);
}

}  // namespace

Jobs EigenJobs() { return {{"eigen-assign", Assign}}; }

}  // namespace bench
