#include <fmt/core.h>

#include "data_files.hpp"
#include "io/formats/checksum.hpp"
#include "numeric/parallel.hpp"
#include "numeric/random.hpp"

namespace ilsvm::test {
using namespace std::string_literals;

TEST_CASE_METHOD(DataFiles, "a CSV file reads the same however it was saved") {
  const std::string text =
      GENERATE("a,b,y\n1.5,2,cat\n3,-4,dog\n"s, "a,b,y\n1.5,2,cat\n3,-4,dog"s,
               "\xEF\xBB\xBF"
               "a,b,y\r\n1.5,2,cat\r\n3,-4,dog\r\n"s,
               "a,b,y\r1.5,2,cat\r3,-4,dog\r"s, "a,b,y\r\r\n1.5,2,cat\r\r\n3,-4,dog\r\r\n"s,
               "a;b;y\n1,5;2;cat\n3;-4;dog\n"s, "sep=;\na;b;y\n1.5;2;cat\n3;-4;dog\n"s,
               "a\tb\ty\n1,5\t2\tcat\n3\t-4\tdog\n"s, "a|b|y\n1.5|2|cat\n3|-4|dog\n"s,
               "a   b y\n 1.5\t2 cat \n3 -4 \"dog\"\n"s,
               "\"a\",\"b\",\"y\"\n\"1.5\",\"2\",\"cat\"\n\"3\",\"-4\",\"dog\"\n"s,
               "a,b,y\n\"1,5\",2,cat\n3,-4,dog\n"s, " a , b ,\ty\n 1.5 , 2\xC2\xA0, \"cat\" \n3,-4,dog \n"s,
               "a,\tb,\ty\n1.5,\t2,\tcat\n3,\t-4,\tdog\n"s,
               "\n\na,b,y\n\n1.5,2,cat\n,,\n \n3,-4,dog\n\"\",\"\",\"\"\n\x1A"s,
               "Pets of 2024\n\na,b,y\n1.5,2,cat\n3,-4,dog\n"s,
               "Pets,,\nExported,2024,\n,,\na,b,y\n1.5,2,cat\n3,-4,dog\n"s,
               "# made by hand, twice\n# a,b,y\n1.5,2,cat\n3,-4,dog\n"s, ",a,b,y\n0,1.5,2,cat\n1,3,-4,dog\n"s,
               "\"\",\"a\",\"b\",\"y\"\n\"1\",1.5,2,\"cat\"\n\"2\",3,-4,\"dog\"\n"s,
               "\"a\" \"b\" \"y\"\n\"1\" 1.5 2 \"cat\"\n\"2\" 3 -4 \"dog\"\n"s,
               "Unnamed: 0,Id,a,b,y\n0,7,1.5,2,cat\n0,9,3,-4,dog\n"s, "a,b,y,\n1.5,2,cat,\n3,-4,dog,\n"s,
               "a,b,y\n1.5,2,cat,\n3,-4,dog,\n"s, "a,b,y,,\n1.5,2,cat\n3,-4,dog\n"s,
               "# a b y\n1.5 2 cat\n3 -4 dog\n"s, "y,a,b\ncat,15E-1,+2.0\ndog,3.,-04\n"s);
  CAPTURE(text);
  const Dataset data = csv(text).train;
  CHECK(shown(data.rows) == "1.5 2|3 -4");
  CHECK(shown(data.targets.values) == "0|1");
  CHECK(data.schema.columns == std::vector<Column>{{"a"}, {"b"}});
  CHECK(data.schema.classes == Names{"cat", "dog"});
}

TEST_CASE_METHOD(DataFiles, "a header is told from a row of data") {
  CHECK(shown(csv("1.5,2,cat\n3,4,dog\n", {.target = {"-1"}}).train.rows) == "1.5 2|3 4");
  CHECK(shown(csv("Pets\n1.5,2,cat\n3,4,dog\n", {.target = {"3"}}).train.rows) == "1.5 2|3 4");
  CHECK(shown(csv("2,cats\n1,2,3,0\n4,5,6,1\n", {.target = {"4"}}).train.rows) == "1 2 3|4 5 6");
  CHECK(shown(csv("?,2,cat\n3,4,dog\n", {.target = {"3"}}).train.rows) == "nan 2|3 4");
  CHECK(shown(csv("a,b,kind\n3,4,dog\n", {.target = {"3"}}).train.rows) == "3 4");
  CHECK(shown(csv("0,1,2\n0.5,4,1\n", {.target = {"2"}}).train.rows) == "0.5 4");
  CHECK(shown(csv("2019,2020,y\n3,4,1\n").train.rows) == "3 4");
  CHECK(csv("red,cat\nred,dog\nblue,cat\n", {.target = {"2"}}).train.rows.rows() == 3);
  CHECK(csv("colour,kind\nred,dog\nblue,cat\n", {.target = {"2"}}).train.rows.rows() == 2);
  CHECK(csv("7,8,9\n3,4,1\n", {.target = {"-1"}, .header = true}).train.rows.rows() == 1);
  CHECK_REFUSED(csv("1,oops,2,cat\n3,4,5,dog\n", {.target = {"4"}}),
                "data.csv:1: this row has both numbers and words");
  const std::string spectra = "400,402,404,kind\n1,2,3,p\n3,1,2,q\n2,2,1,p\n";
  CHECK_REFUSED(csv(spectra, {.target = {"-1"}}), "set data.header=true");
  CHECK(csv(spectra, {.target = {"kind"}}).train.rows.rows() == 3);
  CHECK(csv("1,2,3,p\n3,1,2,q\n2,2,1,q\n2,2,1,p\n", {.target = {"-1"}}).train.rows.rows() == 4);
  CHECK_REFUSED(csv("1,2\n3,4\n"), "no header");
  CHECK_REFUSED(load("x.csv", "a,b\n1,2\n"), "data.target must say");
}

TEST_CASE_METHOD(DataFiles, "files joined with their headers read as one") {
  CHECK(shown(csv("a,b,y\r\n1.5,2,cat\r\na,b,y\r\n3,4,dog\r\n").train.rows) == "1.5 2|3 4");
  CHECK(shown(csv("Pets\n\"a\";\"y\"\n1,5;cat\n\"a\";\"y\"\n3;dog\n\"a\";\"y\"").train.rows) == "1.5|3");
  CHECK(csv("size,y\nbig,cat\nsize,y\nsmall,dog\nsize,yak\n").train.schema.classes ==
        Names{"cat", "dog", "yak"});
  CHECK(csv("0,1,2\n0,1,2\n0.5,4,1\n", {.target = {"2"}, .header = true}).train.rows.rows() == 2);
  CHECK_REFUSED(csv("a,y\n1,x\na,y\n2,x,z\n3,x\n"), "data.csv:4: this row has 3 cells");
}

TEST_CASE_METHOD(DataFiles, "quoted cells keep their delimiters, quotes and line ends") {
  const LoadedData data = csv("a,y\n1,\"x, \"\"big\"\"\"\n2,\"two\r\nlines\"\n3,5\" disk\n");
  CHECK(data.train.schema.classes == Names{"5\" disk", "two\nlines", "x, \"big\""});
  CHECK_REFUSED(csv("a,y\n1,\"two\nlines\"\n2\n3,x\n"),
                "data.csv:4: this row has 1 cell, but the header has 2");
  CHECK_REFUSED(csv("a,y\n1,x\n2,\"open\n3,x\n"), "data.csv:3: a quote opens here");
  CHECK_REFUSED(csv("a,y\n1,x\n2,x,z\n3,x\n"), "data.csv:3: this row has 3 cells");
}

TEST_CASE_METHOD(DataFiles, "missing inputs are NaN, and are counted") {
  const LoadedData data = csv("a,b,y\nNA,1,p\n?,,q\nnan,null,p\n2,#N/A,q\n");
  CHECK(shown(data.train.rows) == "nan 1|nan nan|nan nan|2 nan");
  CHECK(data.report.missing_inputs == 6);
  CHECK(shown(csv("a,y\n-999,p\n2,q\n", {.missing = {"-999"}}).train.rows) == "nan|2");
  CHECK(csv("a,y\n1,NA\n2,EU\n", {.missing = {}}).train.schema.classes == Names{"EU", "NA"});
}

TEST_CASE_METHOD(DataFiles, "numbers that could be misread are refused with their line") {
  CHECK_REFUSED(csv("a,y\n1,p\n2,q\nthree,p\n4,q\n"),
                "data.csv:4: column 'a' holds numbers, but this cell is 'three'");
  CHECK_REFUSED(csv("a,y\n1,p\ninf,q\n"), "data.csv:3: column 'a' holds inf");
  CHECK_REFUSED(csv("a,y\n1,p\n1e300,q\n"), "beyond single precision");
  CHECK_REFUSED(csv("a,y\n\"1,234\",p\n12,q\n"), "could be a decimal mark or separate thousands");
  CHECK_REFUSED(csv("a,y\n\"1,234.5\",p\n12.5,q\n"), "no thousands separators");
  CHECK_REFUSED(csv("a,y\n$1.50,p\n$2,q\n$3,p\n$4,q\n"), "signs or separators");
  CHECK_REFUSED(csv("a,y\n1,p\n--2,q\n"), "'--2'");
  CHECK_REFUSED(csv("a,b,y\n1,2,p\n2,3,q\n3,1,p\n4,2,q\n10,8,Total\n"),
                "data.csv:6: this row holds the totals");
  CHECK(shown(csv("a,y\n\u22122,p\n").train.rows) == "-2");
  CHECK_REFUSED(csv("a;y\n1,5;p\n2,5;q\n1.234;p\n"), "data.csv:4");
  CHECK_REFUSED(csv("a;y\n1.234;p\n987;q\n"), "the point could be a decimal mark or separate thousands");
  CHECK(shown(csv("a;y\n1.234;p\n0.987;q\n").train.rows) == "1.234|0.987");
  CHECK_REFUSED(csv("a;b;y\n0,5;1.234;p\n0,5;2.345;q\n0,5;3.456;p\n0,5;987;q\n"), "data.csv:2: column 'b'");
  CHECK_REFUSED(csv("a;y\n1.234.000;p\n2.345.000;q\n3.456.000;p\n4.567.000;q\n"), "signs or separators");
  CHECK(shown(csv("a\ty\n1,250\tp\n", {.decimal = Decimal::comma}).train.rows) == "1.25");
}

TEST_CASE_METHOD(DataFiles, "text is UTF-8 unless a mark or the options say otherwise") {
  const std::u16string wide = u"\uFEFFa\ty\r\n1\tcafé\r\n";
  CHECK(csv({reinterpret_cast<const char*>(wide.data()), 2 * wide.size()}).train.schema.classes ==
        Names{"café"});
  CHECK(csv("a,y\n1,caf\xE9\n", {.encoding = "windows-1252"}).train.schema.classes == Names{"café"});
  CHECK_REFUSED(csv("a,y\n1,caf\xE9\n"), "data.csv:2: 'caf\uFFFD' is not UTF-8");
  CHECK_REFUSED(csv("PK\3\4\0\0"s), "not a text file");
  CHECK_REFUSED(csv(""), "is empty");
  CHECK_REFUSED(csv("a,y\n"), "has no rows");
}

TEST_CASE_METHOD(DataFiles, "a CSV file of many blocks reads as it was written, on any number of threads") {
  Random random(0, "csv");
  std::string text = "a,note,y\n";
  std::vector<float> written;
  while (text.size() < 10'000'000) {
    written.push_back(static_cast<float>(random.normal()));
    text += fmt::format("{},\"{}\n\"\"\n,\",{}\n", written.back(), std::string(random.below(900), 'x'),
                        written.size() % 2);
  }
  const ThreadLimit limit(GENERATE(1, 2));
  const LoadedData data = csv(text, {.ignore = {"note"}});
  std::vector<float> read;
  for (Index i = 0; i < data.train.rows.rows(); ++i) read.push_back(data.train.rows.row(i).values[0]);
  CHECK(read == written);
  CHECK(data.files.at(0).sha256 == sha256(text));
  const Streamed streamed = stream("again.csv", text, data);
  CHECK(streamed.chunks > 1);
  CHECK((streamed.rows == shown(data.train.rows)));
  CHECK_REFUSED(csv(text + "late,x,1\n"), fmt::format("data.csv:{}: column 'a'", 3 * written.size() + 2));
}

}  // namespace ilsvm::test
