/* What GCC's crtbeginS.o does for a shared library, and Zig leaves out: when the library is
 * unloaded, glibc must forget its fork handlers and destructors, or a later fork or exit would
 * crash. */

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming) */
void __cxa_finalize(void* library);
void* __dso_handle = &__dso_handle;
/* NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming) */

[[gnu::destructor]] static void Finalize(void) { __cxa_finalize(__dso_handle); }
