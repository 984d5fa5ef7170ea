/* Gather and scatter, of gbtkit/tensor.h. A table in an array is used in place, as a call may touch
 * little of it. So a large call is made in pieces, between which the collector can run. */
#include "arguments.h"

/* The list has a row for each index. */
typedef struct Rows {
  Operand table, indices, list;
  CopyOptions options;
} Rows;

static void RunPinned(JNIEnv* env, const Rows* rows, gbt_error* error) {
  const Access access = rows->options.access;
  const bool gathers = access == kRead;
  const Operand* operands[] = {gathers ? &rows->list : &rows->table, &rows->indices,
                               gathers ? &rows->table : &rows->list};
  Pinned pinned;
  if (Pin(env, operands, 3, &pinned, error)) {
    const tensor_view* views = pinned.views;
    if (gathers) {
      tensor_view_gather(&views[2], &views[1], &views[0], &rows->options.library, error);
    } else if (access == kAdd) {
      tensor_view_scatter_add(&views[0], &views[1], &views[2], &rows->options.library, error);
    } else {
      tensor_view_scatter(&views[0], &views[1], &views[2], &rows->options.library, error);
    }
  }
  Unpin(env, 3, &pinned);
}

static bool IsLarge(const Rows* rows) {
  const tensor_view* table = &rows->table.view;
  double elements = (double)NumElements(&rows->indices.view);
  for (int axis = 1; axis < table->rank; ++axis) {
    if (table->shape[axis] > 1) elements *= (double)table->shape[axis];
  }
  return elements > kMostPinned || NumElements(&rows->list.view) > kMostPinned;
}

/* Whether gbtkit accepts the call. One more axis, of extent 0, leaves it nothing to write. */
static bool IsAccepted(JNIEnv* env, Rows rows) {
  tensor_view* sides[] = {&rows.table.view, &rows.list.view};
  for (int i = 0; i < 2; ++i) {
    if (sides[i]->rank == TENSOR_MAX_RANK) return false;
    sides[i]->shape[sides[i]->rank++] = 0;
  }
  gbt_error error = {};
  RunPinned(env, &rows, &error);
  return error.code == GBT_OK;
}

/* Halves the outermost axis of the indices, which keeps them in order. A row is never cut. */
static void RunInPieces(JNIEnv* env, const Rows* rows, gbt_error* error) {
  const tensor_view* indices = &rows->indices.view;
  int axis = 0;
  while (axis < indices->rank && indices->shape[axis] <= 1) ++axis;
  if (axis == indices->rank || !IsLarge(rows)) {
    RunPinned(env, rows, error);
    return;
  }
  /* Axes are matched from the last, and a list that is broadcast may lack this one. */
  const int list_axis = axis + rows->list.view.rank - (indices->rank + rows->table.view.rank - 1);
  const int64_t ends[] = {0, indices->shape[axis] / 2, indices->shape[axis]};
  for (int half = 0; half < 2 && error->code == GBT_OK; ++half) {
    Rows piece = *rows;
    Narrow(&piece.indices.view, axis, ends[half], ends[half + 1] - ends[half]);
    if (list_axis >= 0 && piece.list.view.shape[list_axis] > 1) {
      Narrow(&piece.list.view, list_axis, ends[half], ends[half + 1] - ends[half]);
    }
    RunInPieces(env, &piece, error);
  }
}

NATIVE(void, viewRows, jobject table, jobject indices, jobject list, jint access, jint max_threads,
       jboolean broadcast) {
  BEGIN(call);
  call.max_threads = max_threads;
  Rows rows = {OperandOf(env, table),
               OperandOf(env, indices),
               OperandOf(env, list),
               {{.max_threads = max_threads, .broadcast = broadcast}, access}};
  const bool gathers = access == kRead;
  const bool large = IsLarge(&rows);
  if (IsMisalignedInArray(env, &rows.table)) {
    if (!gathers) CheckOutput(&call, rows.table.view);
    rows.table = gathers ? CopyIn(&call, &rows.table) : CopyInAndOut(&call, &rows.table);
  }
  const bool in_pieces = large && rows.table.array != nullptr;
  if (in_pieces || (rows.indices.array && large) || IsMisalignedInArray(env, &rows.indices)) {
    rows.indices = CopyOf(&call, &rows.indices);
  }
  if (large || IsMisalignedInArray(env, &rows.list)) {
    if (gathers) CheckOutput(&call, rows.list.view);
    rows.list = gathers ? StandIn(&call, &rows.list) : CopyIn(&call, &rows.list);
  }
  if (!Ok(&call)) return;
  if (in_pieces && IsAccepted(env, rows)) {
    RunInPieces(env, &rows, &call.error);
  } else {
    RunPinned(env, &rows, &call.error);
  }
}
