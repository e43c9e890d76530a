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
    for (const auto& [name, item] : value.entries()) result[name] = as_json(item);
  }
  return result;
}

Value from_json(const Json& json, const Origin& origin) {
  if (json.is_string()) return Value(json.get<std::string>()).with_origin(origin);
  if (json.is_null()) return Value().with_origin(origin);
  if (json.is_number_float()) return Value(json.get<double>()).with_origin(origin);
  if (json.is_primitive()) return Value::plain(json.dump()).with_origin(origin);
  if (json.is_array()) {
    std::vector<Value> items;
    for (const Json& item : json) items.push_back(from_json(item, origin));
    return Value::list(std::move(items)).with_origin(origin);
  }
  std::vector<Value::Entry> entries;
  for (auto item = json.begin(); item != json.end(); ++item)
    entries.push_back({item.key(), from_json(*item, origin)});
  return Value::map(std::move(entries)).with_origin(origin);
}

/// Bounds the recursion over a text. Brackets inside strings do not count.
bool nests_too_deeply(std::string_view text) {
  constexpr int kDeepest = 64;
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth <= kDeepest; ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
    }
  }
  return depth > kDeepest;
}

}  // namespace

std::string to_json(const Value& value) {
  return as_json(value).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Value parse_json(std::string_view text, const std::string& source) {
  if (nests_too_deeply(text)) throw InputError(source + ": the JSON is nested too deeply");
  try {
    return from_json(Json::parse(text), {.source = source});
  } catch (const Json::exception& error) {
    throw InputError(source + ": not valid JSON: " + error.what());
  }
}

Value read_json(const std::filesystem::path& path) {
  constexpr double kMostBytes = 1e9;
  return parse_json(read_file(path, kMostBytes), path.string());
}

}  // namespace ilsvm
