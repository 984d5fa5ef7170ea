// A column of text in each of its forms, and its categories by a full count.
#pragma once

#include <array>
#include <map>

#include "tests/support/arrow.h"
#include "tests/support/table.h"

namespace gbt::test {

// One row of Arrow's view types. A value of up to 12 bytes lies in place of the last three fields.
struct ArrowView {
  int32_t size;
  std::array<char, 4> prefix;
  int32_t buffer;
  int32_t offset;
};

// The format is "u", "U", "z", "Z", "vu", "vz" or "w:N". There are bytes under each null.
ArrowColumn ArrowText(const std::string& format, const Texts& texts);

// The texts as indices of this format. The dictionary is a slice, has an entry that no row uses,
// and holds each value twice. Half of the nulls are in it, and the rest hide an index out of range.
ArrowColumn DictionaryText(char index_format, const std::string& format, const Texts& texts);

// The offsets are int32 or int64, and start past zero.
Column PlainText(const char* name, const Texts& texts, tensor_dtype offset_type);

Table ArrowTable(const std::vector<std::pair<const char*, ArrowColumn>>& columns,
                 size_t misalignment = 0);

// A table of the one column "x" in every form that can hold it, by the form's name.
std::map<std::string, Table> EveryForm(const Texts& texts);

using Counts = std::map<std::string, double>;

// No weights means weights of one.
Counts CountsOf(const Texts& texts, const std::vector<double>& weights = {});

// The vocabulary that so many buckets should have.
Strings Heaviest(const Counts& counts, size_t buckets);

IdList IdsUnder(const Strings& vocabulary, const Texts& texts);

}  // namespace gbt::test
