#include "io/store/json.hpp"

#include <nlohmann/json.hpp>

#include "ilsvm/error.hpp"
#include "io/store/files.hpp"

namespace ilsvm {
namespace {

using Json = nlohmann::ordered_json;

Json json_scalar(const Value& value) {
  if (value.kind() == Value::Kind::text) return value.text();
  if (value.text() == "true" || value.text() == "false") return value.flag();
  if (const auto integer = value.as_integer()) return *integer;
  if (const auto number = value.as_number()) return *number;
  return value.text();
}

Json as_json(const Value& value) {
  if (value.is_null()) return nullptr;
  if (value.is_scalar()) return json_scalar(value);
  Json result = value.is_list() ? Json::array() : Json::object();
  if (value.is_list()) {
    for (const Value& item : value.items()) result.push_back(as_json(item));
  } else {
    // operator[] would search the map at each key.
    auto& entries = result.get_ref<Json::object_t&>();
    entries.reserve(value.entries().size());
    for (const auto& [name, item] : value.entries()) entries.emplace_back(name, as_json(item));
  }
  return result;
}

/// Builds a Value from the parser's events. The library's own ordered tree would search a map at each key.
class JsonReader final : public nlohmann::json_sax<Json> {
 public:
  explicit JsonReader(std::string source) : origin_{.source = std::move(source)} {}

  Value take_root() { return std::move(root_); }

  bool null() override { return add({}); }
  bool boolean(bool flag) override { return add(flag); }
  bool number_integer(number_integer_t number) override { return add(number); }
  bool number_unsigned(number_unsigned_t number) override { return add(number); }
  bool number_float(number_float_t number, const string_t&) override { return add(number); }
  bool string(string_t& text) override { return add(std::move(text)); }
  bool binary(binary_t&) override { return false; }
  bool start_object(std::size_t) override { return open(); }
  bool start_array(std::size_t) override { return open(); }
  bool key(string_t& name) override {
    open_.back().names.push_back(std::move(name));
    return true;
  }
  bool end_array() override { return close(Value::list(std::move(open_.back().items))); }
  bool end_object() override {
    auto& [names, items] = open_.back();
    std::vector<Value::Entry> entries;
    for (std::size_t i = 0; i < names.size(); ++i)
      entries.push_back({std::move(names[i]), std::move(items[i])});
    return close(Value::map(std::move(entries)));
  }
  bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
    throw InputError(origin_.source + ": not valid JSON: " + error.what());
  }

 private:
  struct Collection {
    std::vector<std::string> names;
    std::vector<Value> items;
  };

  bool add(Value value) {
    (open_.empty() ? root_ : open_.back().items.emplace_back()) = std::move(value).with_origin(origin_);
    return true;
  }
  bool open() {
    constexpr std::size_t kDeepest = 64;
    if (open_.size() == kDeepest) throw InputError(origin_.source + ": the JSON is nested too deeply");
    open_.emplace_back();
    return true;
  }
  bool close(Value value) {
    open_.pop_back();
    return add(std::move(value));
  }

  Origin origin_;
  std::vector<Collection> open_;
  Value root_;
};

}  // namespace

std::string to_json(const Value& value) {
  return as_json(value).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Value parse_json(std::string_view text, const std::string& source) {
  JsonReader reader(source);
  Json::sax_parse(text, &reader);
  return reader.take_root();
}

Value read_json(const std::filesystem::path& path) {
  constexpr double kMostBytes = 1e9;
  return parse_json(read_file(path, kMostBytes), path.string());
}

}  // namespace ilsvm
