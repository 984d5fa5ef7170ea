#include "core/table/text_column.h"

#include <algorithm>
#include <functional>

#include "core/schema/scalar.h"

namespace gbt {
namespace {

using simd::PaddedText;
using simd::TextView;

template <class Form>
TextKey KeyAt(const Form& texts, int64_t place) {
  return TextKey::Of(texts[place]);
}

TextKey KeyAt(const WholeNumbers& numbers, int64_t place) {
  const std::optional<Digits> digits = Digits::Of({numbers.domain, numbers.keys[place]});
  return TextKey::Of(digits ? digits->view() : "");
}

// Writes ProbeTexts's answer for the rows of a chunk, with no branch. It reads as few words
// of each text as the chunk's longest needs.
class FirstProbes {
 public:
  FirstProbes(const TextIndex& index, int32_t* numbers)
      : prober_(index.prober()), has_long_texts_(index.long_bytes() > 0), numbers_(numbers) {}

  // Each takes a chunk that starts at row `first`, and returns how many of its rows it has probed.

  // Nothing may be read past the end of a text in the other forms.
  template <class Form>
  int64_t Run(const Form& /*texts*/, const TextChunk& /*chunk*/, int64_t /*first*/) {
    return 0;
  }

  template <class Offset>
  int64_t Run(const OffsetTexts<Offset>& texts, const TextChunk& chunk, int64_t first) {
    const Offset* const offsets = texts.offsets + first;
    int64_t rows = chunk.size();
    while (rows > 0 && texts.end - offsets[rows - 1] < TextKey::kSize) --rows;
    const int64_t longest = simd::LongestText(offsets, rows);
    if (longest < 8) return simd::ProbeWords(prober_, texts.bytes, offsets, rows, numbers_);
    return ProbeAll(rows, longest, simd::PaddedOffsets<Offset>{texts.bytes, offsets});
  }

  int64_t Run(const TextViews& texts, const TextChunk& chunk, int64_t first) {
    const TextView* const views = texts.views + first;
    const auto survey =
        texts.longest < 8 ? simd::ViewSurvey{} : simd::SurveyViews(views, chunk.size());
    if (survey.longest < 8) return simd::ProbeWords(prober_, views, chunk.size(), numbers_);
    // The next two views pad a text that is in place.
    const int64_t rows = std::clamp<int64_t>(texts.size - first - 2, 0, chunk.size());
    if (texts.HasRoomFor(survey, TextKey::kSize)) {
      // The next chunk's views arrive meanwhile, so that its survey does not wait for memory.
      const TextView* const later = views + std::min(chunk.size(), texts.size - first - rows);
      return ProbeAll(rows, survey.longest,
                      simd::PaddedViews{views, texts.buffers[survey.first_buffer], later});
    }
    // Texts near the end of their buffer are copied, and the view of a null row may hold anything.
    std::array<PaddedText, TextChunk::kMaxSize> padded;
    std::array<TextKey, TextChunk::kMaxSize + 1> copies;
    for (int64_t i = 0; i < rows; ++i) {
      const TextView view = chunk.is_present(i) ? views[i] : TextView{};
      const int32_t apart = -int32_t{view.size > TextView::kMostInPlace};
      const int32_t buffer = view.buffer & apart;  // There is always a buffer 0.
      padded[i] = chunk.is_present(i) ? simd::PaddedViews{views, texts.buffers[buffer]}[i]
                                      : PaddedText{views[i].in_place(), 0};
      if ((apart & (texts.buffer_sizes[buffer] - (view.offset & apart) - TextKey::kSize)) < 0)
          [[unlikely]] {
        copies[i] = TextKey::Of(texts[first + i]);
        padded[i].bytes = copies[i].short_text().data();
      }
    }
    return ProbeAll<const PaddedText*>(rows, survey.longest, padded.data());
  }

 private:
  template <class Padded>
  int64_t ProbeAll(int64_t rows, int64_t longest, Padded texts) {
    simd::ProbeTexts(prober_, texts, rows, longest, numbers_);
    // A long text has matched nothing, which is sure only if the index has none. Otherwise its
    // answer is lowered past kAbsent.
    for (int64_t i = 0; longest >= TextKey::kSize && has_long_texts_ && i < rows; ++i) {
      numbers_[i] &= ~int32_t{texts[i].size >= TextKey::kSize};
    }
    return rows;
  }

  simd::TextProber prober_;
  bool has_long_texts_;
  int32_t* numbers_;
};

}  // namespace

const int32_t* TextColumn::ReadIndices(int64_t first, int64_t count, int32_t* indices) const {
  if (dictionary.indices.dtype == TENSOR_INT32 && !validity.may_have_nulls()) {
    return static_cast<const int32_t*>(dictionary.indices.data) + first;
  }
  simd::VisitRealType(dictionary.indices.dtype, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      const T* given = static_cast<const T*>(dictionary.indices.data) + first;
      std::transform(given, given + count, indices,
                     [](T index) { return static_cast<int32_t>(index); });
    }
  });
  validity.ForEachNull(first, count, [&](int64_t row) { indices[row - first] = dictionary.size; });
  return indices;
}

void TextChunk::Read(const TextColumn& column, int64_t first, int64_t count) {
  column_ = &column;
  first_ = first;
  size_ = count;
  has_missing_ = false;
  present_.fill(~uint64_t{0});
  column.validity.ForEachNull(first, count, [&](int64_t row) { DropRow(row - first); });
  if (column.has_dictionary()) {
    indices_ = column.ReadIndices(first, count, index_buffer_.data());
    for (int64_t i = 0; i < count && column.dictionary.validity.may_have_nulls(); ++i) {
      if (is_present(i) && !column.dictionary.validity[indices_[i]]) DropRow(i);
    }
  }
  if (column.missing == nullptr) return;
  std::array<int32_t, kMaxSize> numbers;
  Find(*column.missing, TextIndex::kAbsent, numbers.data());
  for (int64_t i = 0; i < count; ++i) {
    if (numbers[i] != TextIndex::kAbsent) DropRow(i);
  }
}

TextKey TextChunk::key(int64_t i) const {
  return std::visit([&](const auto& texts) { return KeyAt(texts, PlaceOf(i)); }, column_->texts);
}

void TextChunk::DropRow(int64_t i) {
  has_missing_ = true;
  present_[i / 64] &= ~(uint64_t{1} << i % 64);
}

std::string_view TextChunk::TextAt(int64_t i) const {
  const auto text = [&]<class Form>(const Form& texts) {
    if constexpr (std::is_same_v<Form, WholeNumbers>) {
      return std::string_view();  // No number is long.
    } else {
      return texts[PlaceOf(i)];
    }
  };
  return std::visit(text, column_->texts);
}

TextChunk::Marks TextChunk::Probe(const TextIndex& index, int32_t absent, int32_t least,
                                  int32_t* numbers) const {
  const auto probe = [&](const auto& texts) {
    return FirstProbes(index, numbers).Run(texts, *this, first_);
  };
  const int64_t probed =
      index.empty() || column_->has_dictionary() ? 0 : std::visit(probe, column_->texts);
  std::fill(numbers + probed, numbers + size_, TextIndex::kAbsent - 1);
  std::fill(numbers + size_, numbers + kMaxSize, 0);
  Marks marks;
  simd::SettleAbsent(numbers, kMaxSize, absent, least, marks.data());
  std::ranges::transform(marks, present_, marks.begin(), std::bit_and());
  return marks;
}

void TextChunk::Find(const TextIndex& index, int32_t absent, int32_t* numbers) const {
  if (index.empty()) return void(std::fill_n(numbers, size_, absent));
  const Marks unsure = Probe(index, absent, TextIndex::kAbsent, numbers);
  const auto find = [&](const auto& texts) {
    ForEachMark(unsure, 0, [&](int64_t i) {
      const int32_t number = index.Find(KeyAt(texts, PlaceOf(i)), LongText(i));
      numbers[i] = number >= 0 ? number : absent;
    });
  };
  std::visit(find, column_->texts);
}

}  // namespace gbt
