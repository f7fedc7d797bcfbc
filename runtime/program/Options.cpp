#include "runtime/program/Options.h"

#include "runtime/tensor/Type.h"

#include <charconv>
#include <cstdio>
#include <getopt.h>
#include <string_view>

namespace spcc::rt {
namespace {

void printHelp(const Function &function, const char *program) {
  std::printf(R"(Usage: %s [--input FILE]... [--output FILE]... [OPTION]...

  --input FILE    the next argument: .mtx, .tns, .npy, or the folder of an unzipped .npz
  --label NAME    what messages call the input before it
  --output FILE   the next result: .mtx, .tns or .npy; with none, a summary is printed
  --repeat N      call the model N more times, and print how long a call takes
  --freeze        let the model cache faster layouts of its inputs between calls
  --help          print this

)",
              program);
  for (int i = 0; i < function.argumentCount + function.resultCount; ++i) {
    bool isArgument = i < function.argumentCount;
    std::printf("%s %d: %s%s\n", isArgument ? "argument" : "result",
                isArgument ? i : i - function.argumentCount, describe(*function.types[i]).data(),
                isSparse(*function.types[i]) ? ", sparse" : "");
  }
}

bool parseCount(std::string_view text, int64_t &count) {
  constexpr int64_t kMostCalls = 100'000'000;
  auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  return error == std::errc{} && end == text.end() && count > 0 && count <= kMostCalls;
}

int complain(const char *problem, const char *word) {
  std::fprintf(stderr, "error: %s '%s'; see --help\n", problem, word);
  return kWrongCommandLine;
}

} // namespace

std::optional<int> parseOptions(const Function &function, int argc, char **argv, Options &options) {
  constexpr std::array<option, 7> kOptions = {{
      {"input", required_argument, nullptr, 'i'},
      {"label", required_argument, nullptr, 'l'},
      {"output", required_argument, nullptr, 'o'},
      {"repeat", required_argument, nullptr, 'r'},
      {"freeze", no_argument, nullptr, 'f'},
      {"help", no_argument, nullptr, 'h'},
      {},
  }};
  optind = 0;
  for (int key = 0; (key = getopt_long(argc, argv, "-:h", kOptions.data(), nullptr)) != -1;) {
    switch (key) {
    case 'i':
      options.inputs.push_back({optarg, optarg});
      break;
    case 'l':
      if (options.inputs.empty())
        return complain("no --input comes before the label", optarg);
      options.inputs.back().name = optarg;
      break;
    case 'o':
      for (std::string_view earlier : options.outputs)
        if (earlier == optarg)
          return complain("two results cannot both be written to", optarg);
      options.outputs.push_back(optarg);
      break;
    case 'r':
      if (!parseCount(optarg, options.repeat))
        return complain("--repeat takes a count from 1 to 100000000, not", optarg);
      break;
    case 'f':
      options.freeze = true;
      break;
    case 'h':
      printHelp(function, argv[0]);
      return 0;
    case ':':
      return complain("a value must follow", argv[optind - 1]);
    default:
      return complain("unexpected", argv[optind - 1]);
    }
  }
  if (optind < argc)
    return complain("unexpected", argv[optind]);
  return std::nullopt;
}

} // namespace spcc::rt
