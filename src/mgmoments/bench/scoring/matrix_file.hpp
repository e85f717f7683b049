#pragma once

#include <filesystem>

#include "mgmoments/bench/scoring/contender.hpp"
#include "mgmoments/bench/scoring/errors.hpp"

namespace mgmoments::bench {

struct MatrixFileOptions {
  Indexing indexing = Indexing::kByNode;
  /// If not, labels that merely count the rows are a table library's, even where nodes bear them.
  bool writer_knew_labels = true;
};

/// A user's estimate of omega for `network`: a matrix as NumPy, HDF5 or text, told apart by
/// content, or a result file. Labelled rows may come in any order. Throws InputError, naming the
/// file, if it is no such matrix.
Submission read_matrix_file(const std::filesystem::path& path, const Network& network,
                            const MatrixFileOptions& options = {});

}  // namespace mgmoments::bench
