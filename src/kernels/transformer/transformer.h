#pragma once

#include <cstddef>

#include "neural/core/matrix_view.h"

// What a transformer's forward pass needs. The columns of every output are a multiple of
// kPanelColumns, and a row's bits depend on no other row.
namespace neural::kernels {

inline constexpr size_t kPanelColumns = 16;

// The right factor of a product, as panels of kPanelColumns columns side by side.
struct Panels {
  const float* values;
  size_t term_stride;
  size_t panel_stride;
  // Whether it is too large for the cache, and lies panel after panel with no gap. The next panel
  // is then fetched while one is in use.
  bool is_streamed = false;
};

// What becomes of a product.
enum class Ending {
  kStore,  // out = product
  kAdd,    // out += product
  kGelu,   // out = gelu(product)
};

// The product is bias + left x right, where `bias` is one row, or null for none. Unlike Multiply,
// this keeps a sum in its register from the first term to the last.
void Project(MatrixView<const float> left, Panels right, const float* bias, Ending ending,
             MatrixView<float> out);

// Brings each row to mean 0 and variance 1, and then scales and shifts it. `out` may be `values`.
void NormalizeRows(MatrixView<const float> values, const float* scale, const float* shift,
                   float epsilon, MatrixView<float> out);

// Replaces each value x by 2^x, over the sum of those in its row.
void SoftmaxRowsBase2(MatrixView<float> values);

// Makes each row a column of a right factor, whose panels it writes one after the other. The last
// row fills up the last panel. Rows hold a multiple of 4 values, and `panels` starts a cache line.
void PackPanels(MatrixView<const float> rows, float* panels);

}  // namespace neural::kernels
