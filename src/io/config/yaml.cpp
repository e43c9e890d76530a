#include "io/config/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "io/store/files.hpp"

namespace ilsvm {
namespace {

/// A measure of the memory that a tree takes, in values. Long text counts as several.
Index tree_size(const Value& value) {
  constexpr Index kLettersPerValue = 256;
  Index size = 1;
  if (value.is_scalar()) size += std::ssize(value.text()) / kLettersPerValue;
  if (value.is_list()) {
    for (const Value& item : value.items()) size += tree_size(item);
  }
  if (value.is_map()) {
    for (const auto& [name, item] : value.entries())
      size += std::ssize(name) / kLettersPerValue + tree_size(item);
  }
  return size;
}

/// Pairs up the keys and values of a map. Its own keys beat merged ones, and earlier merges beat later ones.
Value make_map(std::vector<Value> children) {
  std::vector<Value::Entry> entries;
  std::map<std::string, Index> first_lines;
  std::vector<Value> merged;
  for (std::size_t i = 0; i + 1 < children.size(); i += 2) {
    const Value& key = children[i];
    Value& value = children[i + 1];
    if (!key.is_scalar()) key.fail("a key must be a name; put quotes around it");
    const auto [earlier, is_new] = first_lines.emplace(key.text(), key.origin().line);
    if (!is_new) {
      key.fail(
          fmt::format("the key '{}' is repeated{}", key.text(),
                      earlier->second > 0 ? fmt::format("; it is also on line {}", earlier->second) : ""));
    }
    if (key.kind() == Value::Kind::plain && key.text() == "<<") {
      merged = value.is_list() ? value.items() : std::vector{value};
    } else {
      entries.push_back({key.text(), std::move(value).with_origin(key.origin())});
    }
  }
  for (const Value& source : merged) {
    for (const Value::Entry& entry : source.entries()) {
      if (first_lines.emplace(entry.name, 0).second) entries.push_back(entry);
    }
  }
  return Value::map(std::move(entries));
}

/// Builds a Value from the parser's events, which keep each scalar's spelling and show every repeated key.
class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(Origin origin, Index most_values) : origin_(std::move(origin)), most_values_(most_values) {}

  Value take_root() { return std::exchange(root_, {}); }

  Value at(const YAML::Mark& mark, Value value = {}) const {
    return std::move(value).with_origin(
        {origin_.source, origin_.line > 0 ? origin_.line + mark.line : 0, origin_.folder});
  }

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(at(mark), anchor); }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    add(at(mark, tag == "?" ? Value::plain(text) : Value(text)), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) at(mark).fail("an alias cannot stand inside its own anchor");
    count(tree_size(found->second), at(mark));
    add(at(mark, found->second), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(mark, anchor);
  }
  void OnSequenceEnd() override { close(Value::list(std::move(open_.back().children))); }
  void OnMapEnd() override { close(make_map(std::move(open_.back().children))); }

 private:
  struct Collection {
    YAML::Mark mark;
    YAML::anchor_t anchor;
    std::vector<Value> children;
  };

  void open(const YAML::Mark& mark, YAML::anchor_t anchor) {
    constexpr std::size_t kDeepest = 64;
    if (open_.size() == kDeepest) at(mark).fail("the YAML is nested too deeply");
    open_.push_back({mark, anchor, {}});
  }

  void close(Value value) {
    const Collection finished = std::move(open_.back());
    open_.pop_back();
    add(at(finished.mark, std::move(value)), finished.anchor);
  }

  void count(Index values, const Value& place) {
    values_ += values;
    if (values_ > most_values_) {
      place.fail(
          fmt::format("with its aliases expanded, the YAML is over the limit of {} values", most_values_));
    }
  }

  void add(Value value, YAML::anchor_t anchor) {
    count(anchor == YAML::NullAnchor ? 1 : tree_size(value), value);
    if (anchor != YAML::NullAnchor) anchors_[anchor] = value;
    if (open_.empty()) {
      root_ = std::move(value);
    } else {
      open_.back().children.push_back(std::move(value));
    }
  }

  Origin origin_;
  Index most_values_;
  Index values_ = 0;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, Value> anchors_;
  Value root_;
};

/// Mends two departures of yaml-cpp from YAML: it takes no bare CR for a line break, and before a final line
/// break it lets an unclosed quote swallow the rest of the file.
std::string mended_for_parser(std::string_view text) {
  std::string mended(text.substr(0, text.find_last_not_of(" \t\r\n") + 1));
  if (!mended.contains('\n')) std::ranges::replace(mended, '\r', '\n');
  return mended;
}

/// The parser's complaint, with the usual causes that are hard to see in an editor.
std::string syntax_problem(const std::string& complaint, std::string_view text) {
  if (complaint == YAML::ErrorMsg::EOF_IN_SCALAR) return "a quote on or before this line is never closed";
  constexpr std::pair<std::string_view, std::string_view> kCauses[] = {
      {"```", "remove the ``` lines"},
      {"\n\t", "indent with spaces, not tabs"},
      {"\u00A0", "replace the file's no-break spaces with ordinary ones"}};
  for (const auto& [sign, advice] : kCauses) {
    if (text.contains(sign)) return fmt::format("{}; {}", complaint, advice);
  }
  return complaint;
}

}  // namespace

Value parse_yaml(std::string_view text, const Origin& origin, YamlLimits limits) {
  std::istringstream stream(mended_for_parser(text));
  TreeBuilder builder(origin, limits.values);
  try {
    YAML::Parser parser(stream);
    if (!parser.HandleNextDocument(builder)) return Value().with_origin(origin);
    Value root = builder.take_root();
    // A closing --- starts a second, empty document.
    if (parser.HandleNextDocument(builder)) {
      const Value rest = builder.take_root();
      if (!rest.is_null() || parser.HandleNextDocument(builder)) {
        rest.fail("this is outside the first YAML document; check the indentation and any --- above");
      }
    }
    return root;
  } catch (const YAML::Exception& error) {
    builder.at(error.mark).fail("not valid YAML: " + syntax_problem(error.msg, text));
  }
}

Value read_yaml(const std::filesystem::path& path, YamlLimits limits) {
  const std::string text = read_file(path, limits.bytes);
  // A pipe, such as /dev/stdin, has no folder of its own.
  const std::string folder =
      std::filesystem::is_regular_file(path) ? std::filesystem::absolute(path).parent_path() : "";
  return parse_yaml(text, {path.string(), 1, folder}, limits);
}

}  // namespace ilsvm
