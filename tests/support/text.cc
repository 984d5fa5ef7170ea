#include "tests/support/text.h"

#include <algorithm>
#include <set>

namespace gbt::test {
namespace {

// The low bytes of each number.
Bytes Narrowed(const std::vector<int64_t>& numbers, size_t width) {
  Bytes bytes(numbers.size() * width);
  for (size_t i = 0; i < numbers.size(); ++i) std::memcpy(&bytes[i * width], &numbers[i], width);
  return bytes;
}

std::vector<Bytes> OffsetsAndBytes(const Texts& texts, size_t offset_width) {
  std::string bytes = "unused";
  std::vector<int64_t> offsets = {std::ssize(bytes)};
  for (const auto& text : texts) offsets.push_back(std::ssize(bytes += text.value_or("null")));
  return {Narrowed(offsets, offset_width), BytesOf(bytes)};
}

// Long values go to two buffers in turn.
std::vector<Bytes> ViewsAndBytes(const Texts& texts) {
  std::vector<ArrowView> views;
  std::array<std::string, 2> data;
  for (const auto& cell : texts) {
    // A null's view may hold anything.
    ArrowView& view = views.emplace_back(ArrowView{INT32_MAX, {}, -1, -1});
    if (!cell) continue;
    view = {static_cast<int32_t>(cell->size())};
    const bool is_inline = view.size <= 12;
    cell->copy(reinterpret_cast<char*>(&view) + sizeof view.size, is_inline ? 12 : 4);
    if (is_inline) continue;
    view.buffer = static_cast<int32_t>(views.size() % 2);
    view.offset = static_cast<int32_t>(data[view.buffer].size());
    data[view.buffer] += *cell;
  }
  return {BytesOf(views), BytesOf(data[0]), BytesOf(data[1]),
          BytesOf(std::array<int64_t, 2>{std::ssize(data[0]), std::ssize(data[1])})};
}

template <class T>
Texts After(size_t count, const T& filler, Texts texts) {
  texts.insert(texts.begin(), count, filler);
  return texts;
}

Column FencedTexts(const Texts& texts) {
  Column column("x", texts);
  auto& list = column.memory.Keep(std::vector(column.texts, column.texts + column.rows));
  for (gbt_text& text : list) {
    if (text.size == 0) continue;
    text.data = reinterpret_cast<char*>(column.memory.Keep(Fenced(BytesOf(StringOf(text)))).get());
  }
  if (!list.empty()) column.texts = list.data();
  return column;
}

}  // namespace

ArrowColumn ArrowText(const std::string& format, const Texts& texts) {
  ArrowColumn column = {format, std::ssize(texts)};
  if (std::ranges::any_of(texts, [](const auto& text) { return !text; })) {
    for (const auto& text : texts) column.valid.push_back(text.has_value());
  }
  if (format[0] == 'w') {
    std::string bytes;
    for (const auto& text : texts) bytes += text.value_or(std::string(std::stoi(&format[2]), '?'));
    column.buffers = {BytesOf(bytes)};
  } else if (format[0] == 'v') {
    column.buffers = ViewsAndBytes(texts);
  } else {
    column.buffers = OffsetsAndBytes(texts, std::isupper(format[0]) ? 8 : 4);
  }
  return column;
}

ArrowColumn DictionaryText(char index_format, const std::string& format, const Texts& texts) {
  Texts entries = {"unused", std::nullopt};
  std::map<std::string, int64_t> places;
  std::vector<int64_t> indices;
  std::vector<bool> valid;
  for (size_t row = 0; row < texts.size(); ++row) {
    const bool is_odd = row % 2 == 1;
    const auto& text = texts[row];
    valid.push_back(text || is_odd);
    if (!text) {
      indices.push_back(is_odd ? 1 : -1);
      continue;
    }
    const auto [place, is_new] = places.emplace(*text, std::ssize(entries));
    if (is_new) entries.insert(entries.end(), 2, text);
    indices.push_back(place->second + is_odd);
  }
  ArrowColumn dictionary = ArrowText(format, After(3, "before", entries));
  dictionary.offset = 3;
  const size_t width = 1 << std::string_view("cCsSiIlL").find(index_format) / 2;
  return Encoded({{index_format}, std::ssize(texts), {Narrowed(indices, width)}, valid},
                 dictionary);
}

Column PlainText(const char* name, const Texts& texts, tensor_dtype offset_type) {
  Column column(name, Bytes(texts.size()));
  const auto buffers = OffsetsAndBytes(texts, tensor_dtype_size(offset_type));
  const auto keep = [&](const Bytes& bytes) { return column.memory.Keep(Fenced(bytes)).get(); };
  column.offsets = tensor_view_vector(keep(buffers[0]), offset_type, column.rows + 1);
  column.values = tensor_view_vector(keep(buffers[1]), TENSOR_UINT8, std::ssize(buffers[1]));
  Bytes valid;
  for (const auto& text : texts) valid.push_back(text.has_value());
  if (std::ranges::contains(valid, 0)) column.SetValid(valid);
  return column;
}

Table ArrowTable(const std::vector<std::pair<const char*, ArrowColumn>>& columns,
                 size_t misalignment) {
  const ArrowColumn& first = columns.at(0).second;
  const auto arrow = std::make_shared<RecordBatch>(first.size - first.offset, misalignment);
  for (const auto& [name, column] : columns) arrow->Add(name, column);
  Table table(*arrow->batch(), arrow->array.length);
  table.memory.Keep(arrow);
  return table;
}

std::map<std::string, Table> EveryForm(const Texts& texts) {
  std::set<std::string> distinct;
  std::set<size_t> sizes;
  for (const auto& text : texts) {
    if (text) sizes.insert(distinct.insert(*text).first->size());
  }
  std::map<std::string, Table> forms;
  // Each takes two pages.
  if (texts.size() <= 2000) forms.emplace("fenced texts", Table{FencedTexts(texts)});
  forms.emplace("texts", Table{Column("x", texts)});
  forms.emplace("int32 offsets", Table{PlainText("x", texts, TENSOR_INT32)});
  forms.emplace("int64 offsets", Table{PlainText("x", texts, TENSOR_INT64)});
  const auto add = [&](const std::string& name, const ArrowColumn& column, size_t misalignment) {
    forms.emplace(name, ArrowTable({{"x", column}}, misalignment));
  };

  constexpr int64_t kOffset = 11;
  const Texts longer = After(kOffset, std::nullopt, texts);
  Strings formats = {"u", "U", "z", "Z", "vu", "vz"};
  if (sizes.size() == 1) formats.push_back("w:" + std::to_string(*sizes.begin()));
  for (const std::string& format : formats) {
    add(format, ArrowText(format, texts), 0);
    ArrowColumn slice = ArrowText(format, longer);
    slice.offset = kOffset;
    add("misaligned slice of " + format, slice, 1);
  }
  for (size_t i = 0; const char index : std::string_view("cCsSiIlL")) {
    const size_t most_entries = i < 2 ? 127 : i < 4 ? 32'767 : SIZE_MAX;
    const std::string& format = formats[i++ % 6];
    if (2 + 2 * distinct.size() > most_entries) continue;
    ArrowColumn slice = DictionaryText(index, format, longer);
    slice.offset = kOffset;
    add(format + " under indices " + index, slice, i % 3 == 0);
  }
  return forms;
}

Counts CountsOf(const Texts& texts, const std::vector<double>& weights) {
  Counts counts;
  for (size_t row = 0; row < texts.size(); ++row) {
    const double weight = weights.empty() ? 1 : weights[row];
    if (const auto& text = texts[row]; text && weight > 0) counts[*text] += weight;
  }
  return counts;
}

Strings Heaviest(const Counts& counts, size_t buckets) {
  std::multimap<double, const std::string*> ranked;  // Equal weights keep the order of their bytes.
  for (const auto& [text, weight] : counts) {
    if (text.size() <= GBT_MAX_CATEGORY_SIZE) ranked.emplace(-weight, &text);
  }
  Strings vocabulary;
  for (const auto& [weight, text] : ranked) {
    if (vocabulary.size() + 1 < buckets) vocabulary.push_back(*text);
  }
  return vocabulary;
}

IdList IdsUnder(const Strings& vocabulary, const Texts& texts) {
  std::map<std::string_view, int32_t> places;
  for (const std::string& text : vocabulary) places.emplace(text, places.size());
  const auto other = static_cast<int32_t>(vocabulary.size());
  IdList ids;
  for (const auto& text : texts) {
    ids.push_back(!text ? other + 1 : places.contains(*text) ? places[*text] : other);
  }
  return ids;
}

}  // namespace gbt::test
