#include <yaml-cpp/emitter.h>
#include <yaml-cpp/null.h>

#include <algorithm>

#include "io/config/yaml.hpp"

namespace ilsvm {
namespace {

void emit_text(YAML::Emitter& out, const Value& text) {
  if (text.kind() == Value::Kind::text && (text.as_number() || text.as_flag() || text.is("<<")))
    out << YAML::DoubleQuoted;
  out << text.text();
}

void emit(YAML::Emitter& out, const Value& value) {
  if (value.is_null()) {
    out << YAML::Null;
  } else if (value.is_scalar()) {
    emit_text(out, value);
  } else if (value.is_list()) {
    if (std::ranges::all_of(value.items(), &Value::is_scalar)) out << YAML::Flow;
    out << YAML::BeginSeq;
    for (const Value& item : value.items()) emit(out, item);
    out << YAML::EndSeq;
  } else {
    if (value.entries().empty()) out << YAML::Flow;
    out << YAML::BeginMap;
    for (const auto& [name, item] : value.entries()) {
      emit_text(out, name);
      emit(out, item);
    }
    out << YAML::EndMap;
  }
}

}  // namespace

std::string to_yaml(const Value& value) {
  YAML::Emitter out;
  emit(out, value);
  return std::string(out.c_str(), out.size()) + "\n";
}

}  // namespace ilsvm
