#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "ilsvm/dataset.hpp"

// What a LIBSVM file says of itself, and whether its indices count from 0 or from 1.
namespace ilsvm {

/// The first of three counts, of rows, features and labels, with which multi-label files may start.
std::optional<Index> counted_rows(std::string_view line);

/// What scikit-learn's comment at the start of the text says.
std::optional<Index> commented_first_index(std::string_view text);

/// Fills FileLayout::index_uses and index_rows, from rows whose columns count from 0.
void record_index_uses(Index rows, Index inputs, const std::function<RowEntries(Index)>& row,
                       FileLayout& layout);

/// Whether rows, with their indices as written, are far likelier to count from the other number than from
/// `first_index`, given how often the training rows used each input.
bool counts_otherwise(const SparseMatrix& rows, Index first_index, const Schema& schema);

}  // namespace ilsvm
