#include "core/table/text_column.h"

#include <algorithm>

#include "core/schema/scalar.h"

namespace gbt {
namespace {

template <class Form>
TextKey KeyAt(const Form& texts, int64_t place) {
  return TextKey::Of(texts[place]);
}

TextKey KeyAt(const WholeNumbers& numbers, int64_t place) {
  const std::optional<Digits> digits = Digits::Of({numbers.domain, numbers.keys[place]});
  return TextKey::Of(digits ? digits->view() : "");
}

}  // namespace

void TextColumn::ReadIndices(int64_t first, int64_t count, int32_t* indices) const {
  simd::VisitRealType(dictionary.indices.dtype, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      const T* given = static_cast<const T*>(dictionary.indices.data) + first;
      std::transform(given, given + count, indices,
                     [](T index) { return static_cast<int32_t>(index); });
    }
  });
  validity.ForEachNull(first, count, [&](int64_t row) { indices[row - first] = dictionary.size; });
}

void TextChunk::Read(const TextColumn& column, int64_t first, int64_t count) {
  column_ = &column;
  first_ = first;
  size_ = count;
  has_missing_ = false;
  present_.fill(~uint64_t{0});
  column.validity.ForEachNull(first, count, [&](int64_t row) { DropRow(row - first); });
  if (column.has_dictionary()) {
    column.ReadIndices(first, count, indices_.data());
    for (int64_t i = 0; i < count && column.dictionary.validity.may_have_nulls(); ++i) {
      if (is_present(i) && !column.dictionary.validity[indices_[i]]) DropRow(i);
    }
  }
  MakeKeys();
  if (column.missing == nullptr) return;
  std::array<int32_t, kMaxSize> numbers;
  Find(*column.missing, TextIndex::kAbsent, numbers.data());
  for (int64_t i = 0; i < count; ++i) {
    if (numbers[i] != TextIndex::kAbsent) DropRow(i);
  }
}

void TextChunk::MakeKeys() {
  const auto make = [&]<class Form>(const Form& texts) {
    if (!column_->has_dictionary()) {
      if constexpr (requires { texts.offsets; }) {
        return simd::MakeTextKeys(texts.bytes, texts.end, texts.offsets + first_, size_,
                                  keys_.data());
      } else if constexpr (std::is_same_v<Form, simd::TextViews>) {
        // The view of a null row may hold anything, so only the stretches between them are read.
        for (int64_t start = 0, end = 0; start < size_; start = end + 1) {
          for (end = has_missing_ ? start : size_; end < size_ && is_present(end);) ++end;
          simd::MakeTextKeys(texts, first_ + start, end - start, &keys_[start]);
          if (end < size_) keys_[end] = {};
        }
        return;
      }
    }
    for (int64_t i = 0; i < size_; ++i)
      keys_[i] = is_present(i) ? KeyAt(texts, PlaceOf(i)) : TextKey{};
  };
  std::visit(make, column_->texts);
}

void TextChunk::DropRow(int64_t i) {
  has_missing_ = true;
  present_[i / 64] &= ~(uint64_t{1} << i % 64);
}

std::string_view TextChunk::TextAt(int64_t i) const {
  const auto text = [&]<class Form>(const Form& texts) {
    if constexpr (std::is_same_v<Form, WholeNumbers>) {
      return keys_[i].short_text();
    } else {
      return texts[PlaceOf(i)];
    }
  };
  return std::visit(text, column_->texts);
}

void TextChunk::Find(const TextIndex& index, int32_t absent, int32_t* numbers) const {
  if (FindQuickly(index, numbers)) return;
  for (int64_t i = 0; i < size_; ++i) {
    if (numbers[i] < 0) numbers[i] = index.Find(keys_[i], LongText(i));
    if (numbers[i] < 0) numbers[i] = absent;
  }
}

}  // namespace gbt
