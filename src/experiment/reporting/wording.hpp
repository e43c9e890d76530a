#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ilsvm/config.hpp"
#include "ilsvm/dataset.hpp"
#include "report/table.hpp"

namespace ilsvm {

/// Such as "test micro-F1" for test.f1_micro, or "micro-F1" for f1_micro.
std::string result_words(std::string name);
/// The same with a capital.
std::string result_label(const std::string& name);
/// The metrics to lead with, among those that `has` accepts.
std::vector<std::string> main_metrics(const std::function<bool(const std::string&)>& has);
/// Such as "MT-iLSVM".
std::string model_label(ModelType type);
/// The catalogue's name for the data, or else its file's.
std::string data_label(const DataOptions& data);

/// "class", "label" or "target".
std::string output_noun(Problem problem);

/// A result among others that compete. The only leader is in bold, and one of several is marked as a tie.
report::TableCell contender_cell(const std::string& text, bool leads, Index leaders);

/// Such as "12 %", or "0.4 %" for less than one in a hundred.
std::string percent(double share);

}  // namespace ilsvm
