// Reading and writing slices and rows of a variable, through the C API.
#include <utility>

#include "handles.h"
#include "job.h"

namespace bench {
namespace {

using Variable = std::unique_ptr<tensor_variable, Destroy<tensor_variable_destroy>>;

// The view of `data` that the job's action calls for.
tensor_view ValueView(const Job& job, const tensor_view& part, const void* data) {
  if (job.Text("action") == "fill") return tensor_view_scalar(data, part.dtype);
  tensor_view value;
  Check(tensor_view_contiguous, data, part.dtype, part.rank, part.shape, &value);
  if (job.Text("action") == "transpose") {
    value.strides[0] = 1;
    value.strides[1] = value.shape[0];
  }
  return value;
}

tensor_view RowMajorView(const Job& job, const void* data, const std::string& shape_field) {
  const std::vector<int64_t> shape = job.Counts(shape_field);
  tensor_view view;
  Check(tensor_view_contiguous, data, job.Dtype("dtype"), static_cast<int32_t>(shape.size()),
        shape.data(), &view);
  return view;
}

tensor_slice SliceOf(const Job& job, const std::string& field) {
  tensor_slice slice;
  Check(tensor_slice_parse, job.Text(field).c_str(), &slice);
  return slice;
}

tensor_copy_options OptionsOf(const Job& job) {
  return {static_cast<int32_t>(job.Count("threads")), true, {}};
}

void Assign(Job& job) {
  std::vector<std::byte> tensor = job.Read("tensor");
  const tensor_view whole = RowMajorView(job, tensor.data(), "shape");
  const auto variable = Make<Variable>(tensor_variable_wrap, &whole);

  const tensor_slice slice = SliceOf(job, "index");
  tensor_view part;
  Check(tensor_view_slice, &whole, &slice, &part);
  std::vector<std::byte> bytes = job.Read("value");
  const tensor_view value = ValueView(job, part, bytes.data());
  const tensor_copy_options options = OptionsOf(job);

  if (job.Text("action") == "read") {
    job.Time([&] { Check(tensor_strided_slice, variable.get(), &slice, &value, &options); });
    job.Write("result", bytes);
  } else {
    job.Time([&] { Check(tensor_strided_slice_assign, variable.get(), &slice, &value, &options); });
    job.Write("result", tensor);
  }
}

void Update(Job& job) {
  std::vector<std::byte> tensor = job.Read("tensor");
  const tensor_view whole = RowMajorView(job, tensor.data(), "shape");
  const auto variable = Make<Variable>(tensor_variable_wrap, &whole);
  std::vector<std::byte> bytes = job.Read("value");
  tensor_view value = RowMajorView(job, bytes.data(), "value_shape");
  if (!job.Text("transposed").empty()) {
    std::swap(value.shape[0], value.shape[1]);
    std::swap(value.strides[0], value.strides[1]);
  }
  if (!job.Text("source_index").empty()) {
    const tensor_slice source = SliceOf(job, "source_index");
    Check(tensor_view_slice, &whole, &source, &value);
  }
  const tensor_slice slice = SliceOf(job, "index");
  const std::vector<std::byte> rows = job.Read("indices");
  const tensor_dtype index_type = job.Dtype("indices_dtype");
  const tensor_view indices =
      tensor_view_vector(rows.data(), index_type, std::ssize(rows) / tensor_dtype_size(index_type));
  const tensor_copy_options options = OptionsOf(job);

  const std::string& action = job.Text("action");
  const auto time = [&](auto function, const auto* where) {
    const auto call = [&] { Check(function, variable.get(), where, &value, &options); };
    call();
    job.Write("result", action == "gather" ? bytes : tensor);
    job.Time(call);
  };
  if (action == "gather") return time(tensor_gather, &indices);
  if (action == "scatter") return time(tensor_scatter, &indices);
  if (action == "scatter-add") return time(tensor_scatter_add, &indices);
  time(action == "add" ? tensor_strided_slice_add : tensor_strided_slice_assign, &slice);
}

}  // namespace

Jobs SliceJobs() { return {{"assign", Assign}, {"update", Update}}; }

}  // namespace bench
