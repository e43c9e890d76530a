#include <sys/mman.h>
#include <unistd.h>

#include <stdexcept>

#include "ilsvm/error.hpp"
#include "io/formats/arrays/mat5_check.hpp"
#include "io/formats/format.hpp"
#include "io/formats/npy.hpp"
#include "io/formats/table/encoder.hpp"
#include "io/formats/table/infer.hpp"
#include "target.hpp"

namespace ilsvm::fuzz {
namespace {

/// Bytes that can be opened by a path, without touching a disk.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) {
    if (write(descriptor_, bytes.data(), bytes.size()) != std::ssize(bytes))
      throw std::runtime_error("cannot make a file");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  std::filesystem::path path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_ = memfd_create("input", 0);
};

void encode_and_check(Table& table, const Schema& schema, ReadReport& report) {
  TableEncoder encoder(schema, report);
  const Targets targets = encoder.targets(table);
  const Rows rows = encoder.inputs(table);
  encoder.finish(table.source, false);
  bool sound = rows.rows() == targets.rows() && rows.cols() == schema.inputs;
  for (Index i = 0; i < rows.rows(); ++i) {
    for (const float value : rows.row(i).values) sound = sound && !std::isinf(value);
  }
  if (!sound) throw std::logic_error("the rows do not fit the schema");
}

/// Reads a training file, and then a test file against its schema. "====" parts them; else they are the same.
void read_both(std::string_view bytes, const DataOptions& options, const std::filesystem::path& labels = {}) {
  const std::size_t cut = bytes.find("====");
  const MemoryFile train(bytes.substr(0, cut));
  const MemoryFile test(cut == std::string_view::npos ? bytes : bytes.substr(cut + 4));
  ReadReport report;
  Table table = read_table({train.path(), labels, options, nullptr, Need::if_named, report});
  const Schema schema = infer_schema(table, options, report);
  encode_and_check(table, schema, report);
  Table later = read_table({test.path(), labels, options, &schema, Need::always, report});
  encode_and_check(later, schema, report);
}

void parse_mulan(std::string_view bytes) {
  read_both("@attribute p {0,1}\n@attribute a real\n@attribute q {0,1}\n@data\n1,5,0\n",
            {.format = Format::arff}, MemoryFile(bytes).path());
}

void parse_npy(std::string_view bytes) {
  try {
    decode_npy(bytes, "the array");
  } catch (const InputError&) {  // it takes fewer types than the reader below
  }
  read_both(bytes, {.format = Format::npy});
}

const bool kReadersRegistered = [] {
  targets()["csv"] = {[](std::string_view bytes) { read_both(bytes, {.target = {"-1"}}); }};
  targets()["libsvm"] = {[](std::string_view bytes) { read_both(bytes, {.format = Format::libsvm}); }};
  targets()["arff"] = {[](std::string_view bytes) { read_both(bytes, {.format = Format::arff}); }};
  targets()["mulan"] = {parse_mulan};
  targets()["idx"] = {[](std::string_view bytes) { read_both(bytes, {.format = Format::idx}); }};
  targets()["npy"] = {parse_npy};
  targets()["npz"] = {[](std::string_view bytes) { read_both(bytes, {.format = Format::npz}); }};
  targets()["mat5"] = {[](std::string_view bytes) { mat5_variable_is_sound(MemoryFile(bytes).path(), 0); }};
  return true;
}();

}  // namespace
}  // namespace ilsvm::fuzz
