#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <pugixml.hpp>

#include "ilsvm/error.hpp"
#include "io/formats/names.hpp"
#include "io/formats/number.hpp"
#include "io/formats/text/arff_header.hpp"

namespace ilsvm {
namespace {

std::filesystem::path mulan_file_beside(const std::filesystem::path& arff) {
  std::string name = arff.filename().string();
  name = name.substr(0, name.rfind(".arff"));
  for (const std::size_t length :
       {name.size(), name.rfind("-train"), name.rfind("-test"), name.rfind("_train"), name.rfind("_test")}) {
    const std::filesystem::path xml = arff.parent_path() / (name.substr(0, length) + ".xml");
    if (std::error_code error; std::filesystem::is_regular_file(xml, error)) return xml;
  }
  return {};
}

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
  if (xml.empty()) xml = mulan_file_beside(arff);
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
  std::iota(labels.begin(), labels.end(), count > 0 ? 0 : attributes + count);
  return {labels, fmt::format("those that -C {} counts", count), {}};
}

}  // namespace ilsvm
