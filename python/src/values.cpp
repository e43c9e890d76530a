#include "bindings.hpp"

namespace ilsvm::python {
namespace {

std::string spelling(nb::handle object) { return nb::cast<std::string>(nb::str(object)); }

nb::object plain_to_python(const Value& value) {
  if (const auto whole = value.as_integer()) return nb::int_(*whole);
  if (const auto number = value.as_number()) return nb::float_(*number);
  if (const auto flag = value.as_flag()) return nb::bool_(*flag);
  return nb::cast(value.text());
}

}  // namespace

Value from_python(nb::handle object) {
  if (object.is_none()) return {};
  if (nb::hasattr(object, "tolist")) return from_python(object.attr("tolist")());
  if (nb::isinstance<nb::bool_>(object)) return nb::cast<bool>(object);
  if (nb::isinstance<nb::int_>(object) || nb::isinstance<nb::float_>(object))
    return Value::plain(spelling(object));
  if (nb::isinstance<nb::str>(object)) return spelling(object);
  if (nb::hasattr(object, "__fspath__")) return nb::cast<std::filesystem::path>(object).string();
  if (nb::isinstance<nb::dict>(object)) {
    std::vector<Value::Entry> entries;
    for (const auto [name, item] : nb::borrow<nb::dict>(object))
      entries.push_back({spelling(name), from_python(item)});
    return Value::map(std::move(entries));
  }
  // The key that is given any other object then refuses it by name.
  if (!nb::isinstance<nb::sequence>(object)) return spelling(object);
  Value list = Value::list();
  for (const nb::handle item : object) list.append(from_python(item));
  return list;
}

nb::object to_python(const Value& value) {
  if (value.is_null()) return nb::none();
  if (value.kind() == Value::Kind::plain) return plain_to_python(value);
  if (value.is_scalar()) return nb::cast(value.text());
  if (value.is_list()) {
    nb::list items;
    for (const Value& item : value.items()) items.append(to_python(item));
    return items;
  }
  nb::dict entries;
  for (const auto& [name, item] : value.entries()) entries[nb::cast(name)] = to_python(item);
  return entries;
}

std::vector<Setting> to_settings(const std::vector<nb::dict>& trees) {
  std::vector<Value::Entry> entries;
  for (const nb::dict& tree : trees) {
    const Value part = from_python(tree);
    entries.insert(entries.end(), part.entries().begin(), part.entries().end());
  }
  return flatten_settings(Value::map(std::move(entries)));
}

}  // namespace ilsvm::python
