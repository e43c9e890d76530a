#include "io/formats/arrays/array_choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/format.hpp"

namespace ilsvm {
namespace {

const std::vector<std::string> kInputArrays{"x", "fea", "features", "inputs", "images", "data", "arr_0"};
const std::vector<std::string> kTargetArrays{"y", "gnd", "labels", "label", "targets", "target", "arr_1"};

/// x_train, Xtrain and train_x are all the part `train` of `x`.
struct ArrayName {
  std::string base;
  std::string part;

  explicit ArrayName(std::string_view name) : base(folded(name)) {
    std::erase(base, '_');
    for (const std::string_view word : {"train", "test"}) {
      if (!part.empty() || !(base.starts_with(word) || base.ends_with(word))) continue;
      part = word;
      base.erase(base.find(word), word.size());
    }
  }
};

/// The arrays of one MAT or .npz file, by name.
class NamedArrays {
 public:
  NamedArrays(const std::filesystem::path& path, Format format)
      : path_(path.string()),
        file_(format == Format::mat ? open_mat(path) : open_npz(path)),
        names_(file_->names()) {}

  const std::vector<std::string>& names() const { return names_; }
  Array open(const std::string& name) const { return file_->open(name); }

  /// The first of `wanted` that is there, in the first of `parts` that has it. Empty if there is none.
  std::string find(std::span<const std::string> wanted, std::initializer_list<std::string_view> parts) const {
    for (const std::string& want : wanted) {
      const std::string base = ArrayName(want).base;
      for (const std::string_view part : parts) {
        const auto fits = [&](const std::string& name) {
          return ArrayName(name).base == base && ArrayName(name).part == part;
        };
        if (fits(want) && std::ranges::contains(names_, want)) return want;
        if (const auto found = std::ranges::find_if(names_, fits); found != names_.end()) return *found;
      }
    }
    return {};
  }

  /// The array that is to the test rows what `name` is to the training rows, as leaf_testx is for leaf_trainx
  /// and Xte for Xtr. Empty if there is none.
  std::string test_twin(const std::string& name) const {
    using Words = std::pair<std::string_view, std::string_view>;
    const std::string plain = folded(name);
    const NameIndex index(names_);
    for (const auto& [train, test] : {Words("train", "test"),
                                      {"training", "test"},
                                      {"trn", "tst"},
                                      {"tr", "te"},
                                      {"tr", "ts"},
                                      {"tr", "tst"}}) {
      for (std::size_t at = 0; (at = plain.find(train, at)) != std::string::npos; ++at) {
        const Index found = index.find(std::string(plain).replace(at, train.size(), test));
        if (found != NameIndex::kAbsent) return names_[found];
      }
    }
    return {};
  }

  std::string exactly(std::string_view key, const std::string& name) const {
    const Index found = NameIndex(names_).find(name);
    if (found == NameIndex::kAbsent)
      refuse(fmt::format("there is no array {}, which {} names", in_quotes(name), key));
    return names_[found];
  }

  [[noreturn]] void refuse(std::string_view reason) const {
    throw InputError(fmt::format("{}: {}. Its arrays are {}", path_, reason, name_list(names_)));
  }

 private:
  std::string path_;
  std::unique_ptr<ArrayFile> file_;
  std::vector<std::string> names_;
};

std::string choose_inputs(const NamedArrays& arrays, const ReadRequest& request) {
  request.report.used_keys.insert("data.inputs");
  if (!request.options.inputs.empty()) return arrays.exactly("data.inputs", request.options.inputs);
  std::vector<std::string> wanted = kInputArrays;
  if (request.schema != nullptr && !request.schema->layout.inputs.empty()) {
    if (std::string twin = arrays.test_twin(request.schema->layout.inputs);
        !twin.empty() && !request.literal())
      return twin;
    wanted.insert(wanted.begin(), request.schema->layout.inputs);
  }
  const std::string found = request.schema != nullptr ? arrays.find(wanted, {"test", "", "train"})
                                                      : arrays.find(wanted, {"train", "", "test"});
  if (!found.empty()) return found;
  std::vector<std::string> others = arrays.names();
  const std::string usual_target = arrays.find(kTargetArrays, {"", "train", "test"});
  std::erase_if(others, [&](const std::string& name) {
    if (std::ranges::contains(request.side, name)) return true;
    return request.options.target.empty() ? name == usual_target
                                          : std::ranges::contains(request.options.target, name);
  });
  if (others.size() != 1) arrays.refuse("data.inputs must say which array holds the inputs");
  return others[0];
}

/// The array that goes with `inputs` as the one called `trained` went with the training inputs.
std::string array_beside(const NamedArrays& arrays, const Schema& schema, const std::string& inputs,
                         const std::string& trained) {
  const bool twinned = inputs == arrays.test_twin(schema.layout.inputs);
  if (std::string twin = twinned ? arrays.test_twin(trained) : ""; !twin.empty()) return twin;
  std::string found = arrays.find({&trained, 1}, {ArrayName(inputs).part, ""});
  // Beside the training inputs, an array of the training name belongs to them.
  if (twinned && found == trained && std::ranges::count(arrays.names(), schema.layout.inputs) > 0)
    found.clear();
  return found;
}

/// The arrays that the training file's targets came from: y for the columns y_1, y_2, ...
std::vector<std::string> trained_target_arrays(const NamedArrays& arrays, const Schema& schema,
                                               const std::string& inputs) {
  std::vector<std::string> found;
  for (const std::string& target : schema.targets) {
    std::string name = array_beside(arrays, schema, inputs, target);
    if (name.empty()) name = array_beside(arrays, schema, inputs, target.substr(0, target.rfind('_')));
    if (name.empty()) return {};
    if (found.empty() || found.back() != name) found.push_back(name);
  }
  return found;
}

/// Empty if the targets are columns of the inputs, or are not there.
std::vector<std::string> choose_targets(const NamedArrays& arrays, const ReadRequest& request,
                                        const std::string& inputs) {
  const std::string part = ArrayName(inputs).part;
  std::vector<std::string> found;
  if (request.schema != nullptr) {
    if (std::ranges::count(request.schema->layout.columns, request.schema->targets.front()) > 0 &&
        request.schema->layout.numbered)
      return {};
    found = trained_target_arrays(arrays, *request.schema, inputs);
  } else {
    for (const std::string& name : request.options.target) {
      if (as_number(name)) return {};
      const bool absent = NameIndex(arrays.names()).find(name) == NameIndex::kAbsent;
      if (absent && request.targets == Need::if_present) {
        request.report.used_keys.insert("data.target");
        return {};
      }
      found.push_back(arrays.exactly("data.target", name));
      request.report.used_keys.insert("data.target");
    }
  }
  if (const std::string usual = arrays.find(kTargetArrays, {part, ""}); found.empty() && !usual.empty())
    found.push_back(usual);
  if (found.empty() && request.schema == nullptr && request.targets == Need::always) {
    arrays.refuse("data.target must say which array holds the targets, or data.train_labels which file");
  }
  return found;
}

ChosenArrays choose_named_arrays(const ReadRequest& request, Format format, bool with_targets) {
  const NamedArrays arrays(request.path, format);
  ChosenArrays chosen{.inputs_name = choose_inputs(arrays, request)};
  chosen.inputs = arrays.open(chosen.inputs_name);
  if (arrays.names().size() > 1) request.report.notes.push_back("the inputs are " + chosen.inputs.name);

  const auto add = [&](Role role, const std::string& name) {
    if (!name.empty()) chosen.sides.push_back({role, name, arrays.open(name)});
  };
  for (const std::string& name :
       with_targets ? choose_targets(arrays, request, chosen.inputs_name) : std::vector<std::string>())
    add(Role::target, name);
  const auto has_twin = [&](const std::string& name) { return !arrays.test_twin(name).empty(); };
  chosen.has_test_part = (ArrayName(chosen.inputs_name).part == "train" &&
                          !arrays.find({&chosen.inputs_name, 1}, {"test"}).empty()) ||
                         (!request.literal() && has_twin(chosen.inputs_name) && !chosen.sides.empty() &&
                          std::ranges::all_of(chosen.sides, has_twin, &SideArray::name));
  const DataOptions& options = request.options;
  const bool later = request.schema != nullptr;
  for (const auto& [key, name, role] :
       {std::tuple("data.task", later ? request.schema->task_column : options.task, Role::task),
        std::tuple("data.weight", later ? std::string() : options.weight, Role::weight),
        std::tuple("data.group", options.group, Role::group),
        std::tuple("data.time", options.time, Role::time)}) {
    // A number names a column of the inputs.
    if (name.empty() || (!later && as_number(name))) continue;
    add(role,
        later ? array_beside(arrays, *request.schema, chosen.inputs_name, name) : arrays.exactly(key, name));
  }
  for (const std::string& wanted : request.side) {
    const std::string name = later ? array_beside(arrays, *request.schema, chosen.inputs_name, wanted)
                                   : arrays.find({&wanted, 1}, {ArrayName(chosen.inputs_name).part, ""});
    const auto is_target = [&](const SideArray& side) {
      return side.role == Role::target && side.name == name;
    };
    const bool trained_target = later && std::ranges::contains(request.schema->targets, wanted);
    if (name.empty() || name == chosen.inputs_name || trained_target ||
        std::ranges::any_of(chosen.sides, is_target))
      continue;
    chosen.sides.push_back({Role::side, wanted, arrays.open(name)});
  }
  return chosen;
}

/// train-labels-idx1-ubyte.gz for train-images-idx3-ubyte.gz, and y_train.npy for X_train.npy, if it is
/// there.
std::filesystem::path labels_beside(const std::filesystem::path& inputs) {
  using Change = std::pair<std::string_view, std::string_view>;
  std::string name = "_" + inputs.filename().string();
  for (const auto& [from, to] : {Change("images", "labels"),
                                 {"idx3", "idx1"},
                                 {"_X_", "_y_"},
                                 {"_x_", "_y_"},
                                 {"_X.", "_y."},
                                 {"_x.", "_y."}}) {
    if (const std::size_t at = name.rfind(from); at != std::string::npos) name.replace(at, from.size(), to);
  }
  const std::filesystem::path labels = inputs.parent_path() / name.substr(1);
  std::error_code error;
  return labels.filename() != inputs.filename() && std::filesystem::exists(labels, error)
             ? labels
             : std::filesystem::path();
}

/// The file with the targets of a file that holds one array. Empty if they are among its columns.
std::filesystem::path labels_file(const ReadRequest& request) {
  const Schema* schema = request.schema;
  const bool in_columns = schema != nullptr
                              ? std::ranges::count(schema->layout.columns, schema->targets.front()) > 0
                              : !request.options.target.empty();
  if (!request.labels.empty() || in_columns) return request.labels;
  std::filesystem::path labels = labels_beside(request.path);
  if (!labels.empty()) request.report.notes.push_back("the targets are in " + labels.string());
  if (!labels.empty() || request.targets != Need::always) return labels;
  throw InputError(fmt::format(
      "{} holds no targets: name their file in {}", request.path.string(),
      schema != nullptr ? "data.test_labels" : "data.train_labels, or their column's number in data.target"));
}

}  // namespace

Array open_single_array(const std::filesystem::path& path, Format format) {
  if (format == Format::idx) return open_idx(ByteSource::open(path));
  if (format == Format::npy) return open_npy(ByteSource::open(path), path.string());
  const NamedArrays arrays(path, format);
  const std::string name = arrays.names().size() == 1 ? arrays.names()[0] : arrays.find(kTargetArrays, {""});
  if (name.empty()) arrays.refuse("a file of labels must hold one array, or one called y");
  return arrays.open(name);
}

ChosenArrays choose_arrays(const ReadRequest& request, Format format) {
  const bool with_targets = needs_targets(request);
  const bool single = format == Format::idx || format == Format::npy;
  ChosenArrays chosen = single ? ChosenArrays{.inputs = open_single_array(request.path, format)}
                               : choose_named_arrays(request, format, with_targets && request.labels.empty());
  const std::filesystem::path labels = single && with_targets ? labels_file(request) : request.labels;
  if (with_targets && !labels.empty()) {
    std::ranges::move(open_labels(request, labels, format),
                      std::inserter(chosen.sides, chosen.sides.begin()));
  }
  return chosen;
}

}  // namespace ilsvm
