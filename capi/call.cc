#include "capi/call.h"

#include <cstring>
#include <new>
#include <stdexcept>

namespace gbt::capi {
namespace {

static_assert(sizeof(gbt_error) == 512, "its size is part of the ABI");

gbt_status Report(gbt_status code, std::string_view message, gbt_error* error,
                  Culprit culprit = {}) {
  if (error == nullptr) return code;
  size_t size = std::min(message.size(), sizeof(gbt_error::message) - 1);
  // Cut between characters, so that the message stays UTF-8.
  while (size > 0 && size < message.size() && (message[size] & 0xC0) == 0x80) --size;
  gbt_error report{code, {}, culprit.row, culprit.feature};
  message.copy(report.message, size);
  // The struct of a program that was built with 0.1's headers may be aligned to only 4 bytes.
  std::memcpy(static_cast<void*>(error), &report, sizeof report);
  return code;
}

}  // namespace

gbt_status ReportException(gbt_error* error) noexcept {
  try {
    throw;
  } catch (const Error& refusal) {
    return Report(refusal.code(), refusal.what(), error, refusal.culprit());
  } catch (const std::bad_alloc&) {
    return Report(GBT_OUT_OF_MEMORY, "out of memory", error);
  } catch (const std::length_error&) {
    return Report(GBT_OUT_OF_MEMORY, "out of memory", error);
  } catch (const std::exception& fault) {
    return Report(GBT_INTERNAL, fault.what(), error);
  } catch (...) {
    return Report(GBT_INTERNAL, "unknown exception", error);
  }
}

}  // namespace gbt::capi
