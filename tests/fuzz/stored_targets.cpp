#include "ilsvm/config.hpp"
#include "ilsvm/error.hpp"
#include "ilsvm/model_file.hpp"
#include "io/config/yaml.hpp"
#include "io/formats/checksum.hpp"
#include "io/store/zip.hpp"
#include "target.hpp"

namespace ilsvm::fuzz {
namespace {

// Checksums would stop nearly every changed model at the door. So an input lists the members of a model, each
// after this mark and a line with its name, and is zipped and sealed here.
constexpr std::string_view kMemberMark = "\n====";
constexpr const char* kSumsMember = "SHA256SUMS";

std::string sealed(std::string_view listing) {
  ZipMembers members;
  while (listing.starts_with(kMemberMark)) {
    listing.remove_prefix(kMemberMark.size());
    const std::string_view member = listing.substr(0, listing.find(kMemberMark));
    const std::string_view name =
        member.substr(0, member.find_first_not_of("abcdefghijklmnopqrstuvwxyzCZ0123456789._"));
    if (!name.empty() && name.size() < 200)
      members[std::string(name)] = member.substr(std::min(name.size() + 1, member.size()));
    listing.remove_prefix(member.size());
  }
  std::string sums;
  for (const auto& [name, contents] : members) sums += sha256(contents) + "  " + name + "\n";
  members[kSumsMember] = sums;
  return write_zip(members);
}

void parse_model(std::string_view bytes) {
  const Model model = model_from_bytes(bytes.starts_with(kMemberMark) ? sealed(bytes) : std::string(bytes));
  const Rows rows(SparseMatrix{.cols = model.schema().inputs, .offsets = {0, 0}});
  model.predict(rows);
  model.transform(rows);
}

Dataset tiny_classes() {
  Matrix<float> inputs(12, 2);
  Targets targets{.problem = Problem::multiclass, .values = Matrix<double>(12, 1), .classes = 2};
  for (Index i = 0; i < inputs.rows(); ++i) {
    inputs(i, 0) = static_cast<float>(4 * (i % 2) + i % 3);
    inputs(i, 1) = static_cast<float>(i % 5);
    targets.values(i, 0) = static_cast<double>(i % 2);
  }
  const Schema schema{.inputs = 2,
                      .columns = {{"a"}, {"b"}},
                      .problem = Problem::multiclass,
                      .targets = {"y"},
                      .classes = {"p", "q"}};
  return {schema, Rows(std::move(inputs)), targets};
}

std::vector<std::string> model_seeds() {
  std::vector<std::string> seeds;
  for (const auto& [type, method] : {std::pair(ModelType::svm, std::optional<Method>()),
                                     {ModelType::ilsvm, Method::amortized},
                                     {ModelType::ilsvm, Method::mean_field},
                                     {ModelType::mt_ilsvm, std::nullopt}}) {
    const Options options{.model = {.type = type, .truncation = 3},
                          .inference = {.method = method, .iterations = 2}};
    const std::string bytes = model_to_bytes(fit(tiny_classes(), options).model);
    if (seeds.empty()) seeds.push_back(bytes);
    std::string& listing = seeds.emplace_back();
    for (const auto& [name, contents] : read_zip(bytes, "a seed")) {
      if (name != kSumsMember) listing += std::string(kMemberMark) + name + "\n" + contents;
    }
  }
  return seeds;
}

void parse_config(std::string_view bytes) {
  Config config;
  config.set(flatten_settings(parse_yaml(bytes, {.source = "config.yaml", .line = 1})));
  to_yaml(config);
}

const bool kStoredRegistered = [] {
  targets()["model"] = {parse_model, model_seeds};
  targets()["config"] = {parse_config};
  return true;
}();

}  // namespace
}  // namespace ilsvm::fuzz
