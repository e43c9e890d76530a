#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <pugixml.hpp>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/text/arff_header.hpp"

namespace ilsvm {
namespace {

std::vector<Index> mulan_labels(const ArffHeader& header, const std::filesystem::path& xml) {
  const std::string text = ByteSource::open(xml).read_rest();
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result) {
    const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, result.offset), '\n');
    throw InputError(fmt::format("{}:{}: {}", xml.string(), line, result.description()));
  }
  std::vector<std::string> names;
  for (const Field& field : header.fields) names.push_back(field.name);
  const NameIndex index(names);
  std::vector<Index> labels;
  for (const pugi::xpath_node& label : document.select_nodes("//*[local-name() = 'label']")) {
    const std::string name = label.node().attribute("name").value();
    labels.push_back(index.find(name));
    if (labels.back() == NameIndex::kAbsent) {
      throw InputError(fmt::format("{} names the label {}, which is no attribute of the ARFF file",
                                   xml.string(), in_quotes(name)));
    }
  }
  if (labels.empty()) throw InputError(xml.string() + " names no labels");
  std::ranges::sort(labels);
  return labels;
}

/// NAME.xml for NAME.arff, NAME-train.arff or NAME-test.arff. For any other ending, as in NAME-sparse.arff,
/// only if its labels are attributes.
std::filesystem::path mulan_file_beside(const ArffHeader& header, const std::filesystem::path& arff) {
  std::string whole = arff.filename().string();
  whole = whole.substr(0, folded(whole).rfind(".arff"));
  for (std::size_t length = whole.size(); length > 0 && length != std::string::npos;
       length = whole.find_last_of("-_. ", length - 1)) {
    const std::filesystem::path xml = arff.parent_path() / (whole.substr(0, length) + ".xml");
    if (std::error_code error; !std::filesystem::is_regular_file(xml, error)) continue;
    const std::string ending = whole.substr(std::min(length + 1, whole.size()));
    try {
      mulan_labels(header, xml);
      return xml;
    } catch (const InputError&) {
      if (ending.empty() || ending.starts_with("train") || ending.starts_with("test")) throw;
    }
  }
  return {};
}

/// The N of "name: -C N". Weka's filters also leave options in the name, but with no space before them.
std::optional<Index> meka_count(std::string_view relation) {
  const std::size_t at = std::min(relation.find(" -C "), relation.find(":-C "));
  if (at == std::string_view::npos || relation.substr(0, at).find("weka.") != std::string_view::npos)
    return std::nullopt;
  const std::string_view rest = unpadded(relation.substr(at + 4));
  return as_whole_number(rest.substr(0, rest.find_first_not_of("-0123456789")));
}

}  // namespace

ArffLabels find_arff_labels(const ArffHeader& header, const std::filesystem::path& arff,
                            std::filesystem::path xml) {
  if (xml.empty()) xml = mulan_file_beside(header, arff);
  if (!xml.empty())
    return {mulan_labels(header, xml), "those that " + xml.filename().string() + " names", xml};
  const Index attributes = std::ssize(header.fields);
  const Index count = meka_count(header.relation).value_or(0);
  if (count == 0) return {{attributes - 1}, "the last attribute", {}};
  if (std::abs(count) >= attributes) {
    throw InputError(fmt::format("{}: the relation says -C {}, but there are only {} attributes",
                                 arff.string(), count, attributes));
  }
  std::vector<Index> labels(std::abs(count));
  std::ranges::iota(labels, count > 0 ? 0 : attributes + count);
  return {labels, fmt::format("those that -C {} counts", count), {}};
}

}  // namespace ilsvm
