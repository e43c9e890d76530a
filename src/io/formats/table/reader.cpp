#include "io/formats/table/reader.hpp"

#include "ilsvm/error.hpp"

namespace ilsvm {

std::vector<std::string> missing_marks(const ReadRequest& request, bool csv) {
  const std::vector<std::string> usual = DataOptions().missing;
  std::vector<std::string> marks = request.options.missing;
  if (marks == usual && request.schema != nullptr) {
    const FileLayout& trained = request.schema->layout;
    if (trained.format == "csv" || !trained.missing.empty()) marks = trained.missing;
  }
  if ((marks == usual || request.literal()) && !csv) marks.clear();
  return marks;
}

TableReader::TableReader(const ReadRequest& request, bool csv) : request_(request) {
  table_.source = request.path.string();
  table_.layout.missing = missing_marks(request, csv);
  missing_ = MissingValues(table_.layout.missing, request.literal());
  const bool libsvm = request.schema != nullptr && request.schema->layout.format == "libsvm";
  missing_inputs_ = libsvm ? missing_.except_zero() : missing_;
  if (missing_.has_numbers()) request.report.used_keys.insert("data.missing");
}

void TableReader::refuse_zero_as_missing() const {
  if (missing_inputs_.contains(0.0))
    throw InputError(table_.source + " is sparse and omits its zeros, so data.missing cannot list 0");
}

}  // namespace ilsvm
