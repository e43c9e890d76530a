#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "ilsvm/error.hpp"
#include "ilsvm/version.hpp"
#include "options/suggest.hpp"

namespace ilsvm::cli {
namespace {

constexpr const char* kClosingHelp = R"(A first run:
  ilsvm train data.train=iris.csv data.target=species

`ilsvm COMMAND --help` describes a command. Results go to stdout; progress and warnings to stderr.
Exit status: 0 done, 2 the input or config is at fault, 1 anything else.)";

void add_parameter(CLI::App& parser, const Parameter& parameter, std::vector<std::string>& values) {
  using Count = Parameter::Count;
  if (parameter.count == Count::flag) {
    parser.add_flag_callback(parameter.name, [&values] { values = {"true"}; }, parameter.help);
    return;
  }
  const auto keep = [&values](const CLI::results_t& results) {
    values = results;
    return true;
  };
  // Newer versions of CLI11 refuse an equals sign in a name.
  const bool assigns = parameter.name == "KEY=VALUE";
  CLI::Option* option =
      parser.add_option(assigns ? "SETTING" : parameter.name, CLI::callback_t(keep), parameter.help);
  option->type_name(assigns ? parameter.name : parameter.value_name)
      ->required(parameter.count == Count::required);
  if (parameter.count == Count::any) option->expected(1, -1)->allow_extra_args();
}

/// The parser of a group such as `data`, whose summary lists its members.
CLI::App& group_parser(CLI::App& program, const std::string& group, const std::string& member) {
  const auto found = program.get_subcommands([&](CLI::App* parser) { return parser->get_name() == group; });
  if (!found.empty()) return *found[0]->description(found[0]->get_description() + " | " + member);
  return *program.add_subcommand(group, member)->require_subcommand(1)->footer("");
}

CLI::App* add_command(CLI::App& program, const Command& command, Arguments& arguments) {
  const std::size_t space = command.name.find(' ');
  const std::string name = command.name.substr(space + 1);
  CLI::App& parent =
      space == std::string::npos ? program : group_parser(program, command.name.substr(0, space), name);
  CLI::App* parser = parent.add_subcommand(name, command.summary)->footer(command.details);
  for (const Parameter& parameter : command.parameters)
    add_parameter(*parser, parameter, arguments.given[parameter.name]);
  return parser;
}

[[noreturn]] void refuse_usage(const CLI::App& program, const std::string& problem,
                               const std::string& first_word) {
  if (program.get_subcommands().empty() && !first_word.starts_with('-')) {
    std::vector<std::string_view> names;
    for (const Command& command : commands()) names.emplace_back(command.name);
    throw InputError(fmt::format("unknown command '{}'{}\n`ilsvm --help` lists the commands.", first_word,
                                 suggestion(first_word, names)));
  }
  std::string command = "ilsvm";
  for (const CLI::App* parser = &program; !parser->get_subcommands().empty();) {
    parser = parser->get_subcommands().front();
    command += " " + parser->get_name();
  }
  throw InputError(fmt::format("{}\n`{} --help` shows the usage.", problem, command));
}

}  // namespace

ExitStatus dispatch(int argc, const char* const* argv) {
  CLI::App program("Infinite latent SVMs and regularised Bayesian inference", "ilsvm");
  program.set_version_flag("--version", fmt::format("ilsvm {} (commit {})", version(), commit()));
  std::vector<Arguments> arguments(commands().size());
  std::vector<CLI::App*> parsers;
  for (std::size_t i = 0; i < arguments.size(); ++i)
    parsers.push_back(add_command(program, commands()[i], arguments[i]));
  program.require_subcommand(1)->footer(kClosingHelp);
  if (argc < 2) throw InputError("no command was given\n" + program.help());

  try {
    program.parse(argc, argv);
  } catch (const CLI::CallForVersion& request) {
    print(std::string(request.what()) + "\n");
    return kDone;
  } catch (const CLI::CallForHelp&) {
    print(program.help());
    return kDone;
  } catch (const CLI::ParseError& error) {
    refuse_usage(program, error.what(), argv[1]);
  }
  const auto chosen = std::ranges::find_if(parsers, &CLI::App::parsed) - parsers.begin();
  return commands().at(chosen).run(arguments.at(chosen));
}

}  // namespace ilsvm::cli
