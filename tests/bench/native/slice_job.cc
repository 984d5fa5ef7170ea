// Assigning to a slice of a variable, or reading one, through the C API.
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

void Assign(Job& job) {
  const std::vector<int64_t> shape = job.Counts("shape");
  std::vector<std::byte> tensor = job.Read("tensor");
  tensor_view whole;
  Check(tensor_view_contiguous, tensor.data(), job.Dtype("dtype"),
        static_cast<int32_t>(shape.size()), shape.data(), &whole);
  const auto variable = Make<Variable>(tensor_variable_wrap, &whole);

  tensor_slice slice;
  Check(tensor_slice_parse, job.Text("index").c_str(), &slice);
  tensor_view part;
  Check(tensor_view_slice, &whole, &slice, &part);
  std::vector<std::byte> bytes = job.Read("value");
  const tensor_view value = ValueView(job, part, bytes.data());
  tensor_copy_options options{};
  options.max_threads = static_cast<int32_t>(job.Count("threads"));
  options.broadcast = true;

  if (job.Text("action") == "read") {
    job.Time([&] { Check(tensor_strided_slice, variable.get(), &slice, &value, &options); });
    job.Write("result", bytes);
  } else {
    job.Time([&] { Check(tensor_strided_slice_assign, variable.get(), &slice, &value, &options); });
    job.Write("result", tensor);
  }
}

}  // namespace

Jobs SliceJobs() { return {{"assign", Assign}}; }

}  // namespace bench
