#include "capi/call.h"

#include <new>
#include <stdexcept>

namespace gbt::capi {
namespace {

gbt_status Report(gbt_status code, std::string_view message, gbt_error* error) {
  if (error == nullptr) return code;
  size_t size = std::min(message.size(), sizeof error->message - 1);
  // Cut between characters, so that the message stays UTF-8.
  while (size > 0 && size < message.size() && (message[size] & 0xC0) == 0x80) --size;
  error->code = code;
  error->message[message.copy(error->message, size)] = '\0';
  return code;
}

}  // namespace

gbt_status ReportException(gbt_error* error) noexcept {
  try {
    throw;
  } catch (const Error& refusal) {
    return Report(refusal.code(), refusal.what(), error);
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
