#include "arrow.h"

#include <span>
#include <system_error>
#include <utility>

#include "tensor.h"

namespace gbt::python {
namespace {

template <class Struct>
Struct& Unwrap(nb::handle capsule, const char* name) {
  auto* given = static_cast<Struct*>(PyCapsule_GetPointer(capsule.ptr(), name));
  if (given == nullptr) nb::raise_python_error();
  if (given->release == nullptr) throw nb::value_error("the Arrow data was already consumed");
  return *given;
}

// A capsule that deletes `object`.
template <class T>
nb::capsule Owning(std::unique_ptr<T> object) {
  return {object.release(), [](void* owned) noexcept { delete static_cast<T*>(owned); }};
}

// A struct that a producer has handed over.
template <class Struct>
struct Taken {
  Taken() = default;
  Taken(const Taken&) = delete;
  Taken& operator=(const Taken&) = delete;
  // The producer may wait for threads of its own that need the GIL.
  ~Taken() {
    if (value.release != nullptr) WithoutGil(value.release, &value);
  }

  Struct value{};
};

class Stream {
 public:
  explicit Stream(nb::handle capsule) {
    stream_.value = std::exchange(Unwrap<ArrowArrayStream>(capsule, "arrow_array_stream"), {});
    auto schema = Take(stream_.value.get_schema);
    schema_ = schema->value;
    schema_owner_ = Owning(std::move(schema));
  }

  std::optional<Arrow> Next() {
    auto taken = Take(stream_.value.get_next);
    const ArrowArray array = taken->value;
    if (array.release == nullptr) return std::nullopt;
    return Arrow{schema_, array, nb::make_tuple(schema_owner_, Owning(std::move(taken)))};
  }

 private:
  template <class Struct>
  std::unique_ptr<Taken<Struct>> Take(int (*produce)(ArrowArrayStream*, Struct*)) {
    auto taken = std::make_unique<Taken<Struct>>();
    const int code = WithoutGil(produce, &stream_.value, &taken->value);
    if (code == 0) return taken;
    taken->value = {};  // A producer that fails hands nothing over.
    if (PyErr_CheckSignals() == 0) {
      const char* message = stream_.value.get_last_error(&stream_.value);
      PyErr_Format(PyExc_OSError, "the Arrow stream failed: %s",
                   message != nullptr ? message : std::generic_category().message(code).c_str());
    }
    nb::raise_python_error();
  }

  Taken<ArrowArrayStream> stream_;
  ArrowSchema schema_{};
  nb::object schema_owner_;
};

// What the structs of an array that is put together here point to.
struct Parts {
  std::string format;
  std::vector<const void*> buffers;
  std::vector<Arrow> children;  // Or the dictionary.
  std::vector<ArrowSchema*> schemas;
  std::vector<ArrowArray*> arrays;
};

// Points `parts` to its children, and makes an array that has none yet.
Arrow Assemble(std::unique_ptr<Parts> parts, int64_t length, nb::handle referenced) {
  for (Arrow& child : parts->children) {
    parts->schemas.push_back(&child.schema);
    parts->arrays.push_back(&child.array);
  }
  Arrow arrow;
  arrow.schema = {.format = parts->format.c_str(),
                  .children = parts->schemas.data(),
                  .release = [](ArrowSchema*) {}};
  arrow.array = {.length = length,
                 .null_count = parts->buffers[0] != nullptr ? -1 : 0,
                 .n_buffers = std::ssize(parts->buffers),
                 .buffers = parts->buffers.data(),
                 .children = parts->arrays.data(),
                 .release = [](ArrowArray*) {}};
  arrow.owner = nb::make_tuple(Owning(std::move(parts)), referenced);
  return arrow;
}

// `buffers` holds a contiguous View or None for each, and at least one.
Arrow Column(std::string format, int64_t length, const nb::tuple& buffers,
             std::optional<Arrow> dictionary) {
  auto parts = std::make_unique<Parts>(std::move(format));
  for (const nb::handle buffer : buffers)
    parts->buffers.push_back(ViewOrZero(nb::cast<const View*>(buffer)).data);
  if (dictionary) parts->children.push_back(*dictionary);
  Arrow column = Assemble(std::move(parts), length, buffers);
  if (dictionary) {
    column.schema.dictionary = column.schema.children[0];
    column.array.dictionary = column.array.children[0];
  }
  return column;
}

// `names` holds a str or None for each column.
Arrow Record(const nb::tuple& names, std::vector<Arrow> columns, int64_t length) {
  const int64_t count = std::ssize(columns);
  for (int64_t i = 0; i < count; ++i) columns[i].schema.name = NameOf(names[i]);
  Arrow record =
      Assemble(std::make_unique<Parts>("+s", std::vector<const void*>(1), std::move(columns)),
               length, names);
  record.schema.n_children = record.array.n_children = count;
  return record;
}

Arrow Sliced(Arrow arrow, int64_t start, int64_t length) {
  arrow.array.offset += start;
  arrow.array.length = length;
  if (arrow.array.null_count != 0) arrow.array.null_count = -1;
  return arrow;
}

nb::list ColumnNames(const Arrow& record) {
  nb::list names;
  for (const ArrowSchema* field : std::span(record.schema.children, record.schema.n_children))
    names.append(NameObject(field->name));
  return names;
}

}  // namespace

void BindArrow(nb::module_& module) {
  nb::class_<Arrow>(module, "Arrow")
      .def_static("from_capsules",
                  [](nb::handle schema, nb::handle array) {
                    return Arrow{Unwrap<ArrowSchema>(schema, "arrow_schema"),
                                 Unwrap<ArrowArray>(array, "arrow_array"),
                                 nb::make_tuple(schema, array)};
                  })
      .def_static("column", Column, nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def_static("record", Record)
      .def("sliced", Sliced)
      .def("column_names", ColumnNames)
      .def("is_table",
           [](const Arrow& self) { return std::string_view(self.schema.format) == "+s"; })
      .def("__len__", [](const Arrow& self) { return self.array.length; });
  nb::class_<Stream>(module, "Stream").def(nb::init<nb::handle>()).def("next", &Stream::Next);
}

}  // namespace gbt::python
