#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "ilsvm/matrix.hpp"

namespace ilsvm {

/// What a reading found, in sentences for the user and in numbers.
struct ReadReport {
  std::vector<std::string> notes;  ///< what was decided
  std::vector<std::string> warnings;
  Index missing_inputs = 0;     ///< cells, which the model imputes
  Index unseen_categories = 0;  ///< cells
  /// Class number schema.classes.size() + i is unseen_classes[i].
  std::vector<std::string> unseen_classes;
  std::vector<std::filesystem::path> side_files;  ///< files of labels that were read beside the main one
  std::set<std::string> used_keys;  ///< those of the keys for some formats only that a reader followed
};

}  // namespace ilsvm
