#include "ilsvm/model_file.hpp"

#include "io/load_data.hpp"
#include "io/store/bundle.hpp"
#include "io/store/files.hpp"
#include "io/store/zip.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"
#include "support/scratch.hpp"

namespace ilsvm {
namespace {

constexpr BundleFormat kPresentFormat{"model", 3};

Dataset clusters_to_store() {
  const test::Scratch here;
  Dataset data =
      load_data({.train = here.write("trees.csv", test::clusters_csv(45)), .target = {"kind"}}).train;
  data.schema.columns[0].origin = 1e12 + 0.1;
  data.schema.classes = {"null", "1.0", "é\"\n"};
  return data;
}

std::string small_model_bytes() {
  return model_to_bytes(fit(clusters_to_store(), {.model = {.type = ModelType::svm}}).model);
}

}  // namespace

TEST_CASE("a stored model is the fitted one, to the bit") {
  Options options;
  options.model.type = GENERATE(ModelType::ilsvm, ModelType::mt_ilsvm, ModelType::ibp_svm,
                                ModelType::mt_ibp_svm, ModelType::svm);
  options.model.probabilities = true;
  options.inference.iterations = 5;
  const Dataset data = clusters_to_store();
  const Model fitted = fit(data, options).model;
  const std::string bytes = model_to_bytes(fitted);
  const Model stored = model_from_bytes(bytes);
  CHECK(stored.schema() == fitted.schema());
  const Matrix<double> scores = fitted.scores(data.rows);
  CHECK(stored.scores(data.rows) == scores);
  CHECK(stored.probabilities(scores) == fitted.probabilities(scores));
  CHECK(stored.transform(data.rows) == fitted.transform(data.rows));
  CHECK((model_to_bytes(stored) == bytes));
}

TEST_CASE("no truncated or altered model file gives another model") {
  const std::string bytes = small_model_bytes();
  for (std::size_t place = 0; place < bytes.size(); place += 7) {
    CAPTURE(place);
    REQUIRE_THAT(INPUT_ERROR(model_from_bytes(bytes.substr(0, place), "m.ilsvm")),
                 ContainsSubstring("m.ilsvm"));
    // A few bytes of a zip, such as its dates, mean nothing.
    std::string altered = bytes;
    altered[place] ^= 0x10;
    std::string read_back;
    const std::string message = INPUT_ERROR(read_back = model_to_bytes(model_from_bytes(altered, "m.ilsvm")));
    REQUIRE((message.contains("m.ilsvm") || read_back == bytes));
  }
}

TEST_CASE("a model file has the latest version") {
  CHECK(unpack_bundle(kPresentFormat, small_model_bytes(), "").manifest.at("format_version").integer() == 3);
}

TEST_CASE("a model file that was edited, is newer or is something else is refused as such") {
  const std::string bytes = small_model_bytes();
  ZipMembers members = read_zip(bytes, "");
  members["manifest.json"] += " ";
  CHECK_THAT(INPUT_ERROR(model_from_bytes(write_zip(members), "m")), ContainsSubstring("m is damaged"));

  Bundle bundle = unpack_bundle(kPresentFormat, bytes, "");
  CHECK_THAT(INPUT_ERROR(model_from_bytes(pack_bundle({"model", 4}, {Value::map()}), "m")),
             ContainsSubstring("m is from a newer ilsvm"));
  CHECK_THAT(INPUT_ERROR(model_from_bytes(pack_bundle({"checkpoint", 1}, {Value::map()}), "m")),
             ContainsSubstring("m is not an ilsvm model"));
  CHECK_THAT(INPUT_ERROR(model_from_bytes("x,y\n1,2\n", "m")), ContainsSubstring("m is not an ilsvm model"));
  CHECK_THAT(INPUT_ERROR(model_from_bytes(pack_bundle(kPresentFormat, {bundle.manifest}), "m")),
             ContainsSubstring("m cannot be used"));

  bundle.manifest.set("from_a_later_release", 1);
  bundle.arrays.put("from_a_later_release", 1.0);
  CHECK((model_to_bytes(model_from_bytes(pack_bundle(kPresentFormat, bundle))) == bytes));
}

}  // namespace ilsvm
