#include "gbtkit/tensor.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>

#include "capi/call.h"
#include "capi/variable.h"
#include "core/tensor/assign.h"
#include "core/tensor/rows.h"
#include "core/tensor/slice.h"
#include "core/tensor/slice_text.h"
#include "core/tensor/view.h"

using gbt::Operand;
using gbt::capi::Call;
using gbt::capi::Required;
using gbt::capi::RequiredArray;

namespace {

Operand Readable(const tensor_view* view, std::string_view name) {
  const tensor_view& checked = Required(view, name);
  return {checked, gbt::CheckView(checked, name), name};
}

Operand Writable(const tensor_view* view, std::string_view name) {
  const Operand operand = Readable(view, name);
  gbt::CheckWritable(operand.view, name);
  return operand;
}

std::span<const int64_t> Shape(int32_t rank, const int64_t* shape) {
  return RequiredArray(shape, rank, "shape");
}

[[gnu::flatten]] inline gbt::CopyOptions CheckedOptions(const tensor_copy_options* options) {
  const tensor_copy_options given = gbt::capi::OptionsOrDefault(options);
  return {gbt::capi::CheckedMaxThreads(given.max_threads), given.broadcast};
}

}  // namespace

int64_t tensor_dtype_size(tensor_dtype dtype) { return gbt::SizeOf(dtype); }

const char* tensor_dtype_name(tensor_dtype dtype) { return gbt::NameOf(dtype); }

tensor_view tensor_view_scalar(const void* data, tensor_dtype dtype) {
  return {const_cast<void*>(data), dtype, 0, {}, {}};
}

tensor_view tensor_view_vector(const void* data, tensor_dtype dtype, int64_t size) {
  return gbt::VectorView(data, dtype, size);
}

tensor_view tensor_view_matrix(const void* data, tensor_dtype dtype, int64_t rows,
                               int64_t columns) {
  return {const_cast<void*>(data), dtype, 2, {rows, columns}, {columns, 1}};
}

gbt_status tensor_view_contiguous(const void* data, tensor_dtype dtype, int32_t rank,
                                  const int64_t* shape, tensor_view* view, gbt_error* error) {
  return Call(error, [&] {
    tensor_view made = gbt::RowMajorLayout(dtype, Shape(rank, shape), "view");
    made.data = const_cast<void*>(data);
    gbt::CheckView(made, "view");
    Required(view, "view") = made;
  });
}

gbt_status tensor_view_check_bounds(const tensor_view* view, const void* buffer, int64_t size,
                                    gbt_error* error) {
  return Call(error, [&] {
    const auto bytes = RequiredArray(static_cast<const std::byte*>(buffer), size, "buffer");
    gbt::CheckBounds(Readable(view, "view").view, bytes, "view");
  });
}

gbt_status tensor_slice_parse(const char* text, tensor_slice* slice, gbt_error* error) {
  return Call(error, [&] { Required(slice, "slice") = gbt::ParseSlice(&Required(text, "text")); });
}

gbt_status tensor_slice_shape(const tensor_slice* slice, int32_t rank, const int64_t* shape,
                              int32_t* result_rank, int64_t* result_shape, gbt_error* error) {
  return Call(error, [&] {
    const tensor_view whole = gbt::RowMajorLayout(TENSOR_UINT8, Shape(rank, shape), "the tensor");
    const tensor_view part = gbt::SliceView(whole, Required(slice, "slice"));
    const std::span extents = RequiredArray(result_shape, part.rank, "result_shape");
    Required(result_rank, "result_rank") = part.rank;
    std::copy_n(part.shape, part.rank, extents.begin());
  });
}

gbt_status tensor_view_slice(const tensor_view* source, const tensor_slice* slice,
                             tensor_view* result, gbt_error* error) {
  return Call(error, [&] {
    const tensor_view part =
        gbt::SliceView(Readable(source, "source").view, Required(slice, "slice"));
    Required(result, "result") = {part.data, part.dtype, part.rank, {}, {}};
    std::copy_n(part.shape, part.rank, result->shape);
    std::copy_n(part.strides, part.rank, result->strides);
  });
}

gbt_status tensor_view_strided_slice(const tensor_view* source, const tensor_slice* slice,
                                     const tensor_view* result, const tensor_copy_options* options,
                                     gbt_error* error) {
  return Call(error, [&] {
    const Operand whole = Readable(source, "source");
    const tensor_view part = gbt::SliceView(whole.view, Required(slice, "slice"));
    gbt::Assign(Writable(result, "result"), {part, whole.within, "the slice"},
                CheckedOptions(options));
  });
}

gbt_status tensor_view_strided_slice_assign(const tensor_view* target, const tensor_slice* slice,
                                            const tensor_view* value,
                                            const tensor_copy_options* options, gbt_error* error) {
  return Call(error, [&] {
    const Operand whole = Writable(target, "target");
    const tensor_view part = gbt::SliceView(whole.view, Required(slice, "slice"));
    gbt::Assign({part, whole.within, "the slice"}, Readable(value, "value"),
                CheckedOptions(options));
  });
}

gbt_status tensor_view_strided_slice_add(const tensor_view* target, const tensor_slice* slice,
                                         const tensor_view* value,
                                         const tensor_copy_options* options, gbt_error* error) {
  return Call(error, [&] {
    const Operand whole = Writable(target, "target");
    const tensor_view part = gbt::SliceView(whole.view, Required(slice, "slice"));
    gbt::Add({part, whole.within, "the slice"}, Readable(value, "value"), CheckedOptions(options));
  });
}

gbt_status tensor_view_gather(const tensor_view* source, const tensor_view* indices,
                              const tensor_view* result, const tensor_copy_options* options,
                              gbt_error* error) {
  return Call(error, [&] {
    gbt::Gather(Readable(source, "source"), Readable(indices, "indices"),
                Writable(result, "result"), CheckedOptions(options));
  });
}

gbt_status tensor_view_scatter(const tensor_view* target, const tensor_view* indices,
                               const tensor_view* updates, const tensor_copy_options* options,
                               gbt_error* error) {
  return Call(error, [&] {
    gbt::Scatter(Writable(target, "target"), Readable(indices, "indices"),
                 Readable(updates, "updates"), CheckedOptions(options));
  });
}

gbt_status tensor_view_scatter_add(const tensor_view* target, const tensor_view* indices,
                                   const tensor_view* updates, const tensor_copy_options* options,
                                   gbt_error* error) {
  return Call(error, [&] {
    gbt::ScatterAdd(Writable(target, "target"), Readable(indices, "indices"),
                    Readable(updates, "updates"), CheckedOptions(options));
  });
}

gbt_status tensor_variable_create(tensor_dtype dtype, int32_t rank, const int64_t* shape,
                                  tensor_variable** variable, gbt_error* error) {
  return Call(error, [&] {
    tensor_variable*& handle = Required(variable, "variable");
    handle = new tensor_variable(dtype, Shape(rank, shape));
  });
}

gbt_status tensor_variable_wrap(const tensor_view* view, tensor_variable** variable,
                                gbt_error* error) {
  return Call(error, [&] {
    tensor_variable*& handle = Required(variable, "variable");
    handle = new tensor_variable(Writable(view, "view").view);
  });
}

void tensor_variable_destroy(tensor_variable* variable) { delete variable; }

gbt_status tensor_variable_view(const tensor_variable* variable, tensor_view* view,
                                gbt_error* error) {
  return Call(error, [&] { Required(view, "view") = Required(variable, "variable").view(); });
}

gbt_status tensor_strided_slice(const tensor_variable* variable, const tensor_slice* slice,
                                const tensor_view* result, const tensor_copy_options* options,
                                gbt_error* error) {
  return Call(error, [&] {
    Required(variable, "variable")
        .Read(Required(slice, "slice"), Writable(result, "result"), CheckedOptions(options));
  });
}

gbt_status tensor_strided_slice_assign(tensor_variable* variable, const tensor_slice* slice,
                                       const tensor_view* value, const tensor_copy_options* options,
                                       gbt_error* error) {
  return Call(error, [&] {
    Required(variable, "variable")
        .Write(Required(slice, "slice"), Readable(value, "value"), CheckedOptions(options));
  });
}

gbt_status tensor_strided_slice_add(tensor_variable* variable, const tensor_slice* slice,
                                    const tensor_view* value, const tensor_copy_options* options,
                                    gbt_error* error) {
  return Call(error, [&] {
    Required(variable, "variable")
        .Add(Required(slice, "slice"), Readable(value, "value"), CheckedOptions(options));
  });
}

gbt_status tensor_gather(const tensor_variable* variable, const tensor_view* indices,
                         const tensor_view* result, const tensor_copy_options* options,
                         gbt_error* error) {
  return Call(error, [&] {
    Required(variable, "variable")
        .Gather(Readable(indices, "indices"), Writable(result, "result"), CheckedOptions(options));
  });
}

gbt_status tensor_scatter(tensor_variable* variable, const tensor_view* indices,
                          const tensor_view* updates, const tensor_copy_options* options,
                          gbt_error* error) {
  return Call(error, [&] {
    Required(variable, "variable")
        .Scatter(Readable(indices, "indices"), Readable(updates, "updates"),
                 CheckedOptions(options));
  });
}

gbt_status tensor_scatter_add(tensor_variable* variable, const tensor_view* indices,
                              const tensor_view* updates, const tensor_copy_options* options,
                              gbt_error* error) {
  return Call(error, [&] {
    Required(variable, "variable")
        .ScatterAdd(Readable(indices, "indices"), Readable(updates, "updates"),
                    CheckedOptions(options));
  });
}
