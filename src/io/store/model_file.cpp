#include "ilsvm/model_file.hpp"

#include "ilsvm/error.hpp"
#include "io/store/bundle.hpp"
#include "io/store/files.hpp"
#include "io/store/schema_value.hpp"
#include "numeric/memory.hpp"
#include "options/key.hpp"

namespace ilsvm {
namespace {

constexpr BundleFormat kModelFormat{"model", 3};

}  // namespace

std::string model_to_bytes(const Model& model) {
  Options options = model.options();
  options.threads.reset();  // a matter of the machine, not of the model
  const Value manifest =
      Value::map({{"options", keys_to_value(option_keys(options))}, {"schema", to_value(model.schema())}});
  return pack_bundle(kModelFormat, {manifest, model.state()});
}

Model model_from_bytes(std::string_view bytes, const std::string& source) {
  const Bundle bundle = unpack_bundle(kModelFormat, bytes, source);
  Options options;
  set_stored_keys(option_keys(options), bundle.manifest.at("options"));
  Schema schema = to_schema(bundle.manifest.at("schema"));
  try {
    return {std::move(schema), std::move(options), bundle.arrays};
  } catch (const InputError& error) {
    throw InputError(source + " cannot be used: " + error.what());
  }
}

void save_model(const Model& model, const std::filesystem::path& path) {
  write_file(path, model_to_bytes(model));
}

Model load_model(const std::filesystem::path& path) {
  return model_from_bytes(read_file(path, memory_limit() / 4), path.string());
}

}  // namespace ilsvm
