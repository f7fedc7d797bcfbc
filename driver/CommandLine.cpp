#include "driver/CommandLine.h"

#include "codegen/Interface.h"
#include "codegen/Target.h"
#include "driver/Build.h"
#include "passes/rewrite/SparseRequest.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <CLI/CLI.hpp>

#include <filesystem>

namespace spcc::driver {
namespace {

std::string checkSparseRequest(const std::string &text) {
  return toString(rewrite::SparseRequest::parse(text).takeError());
}

constexpr const char *kBuildExamples = R"(Examples:
  spcc model.mlir -o model.o --header model.h
  spcc model.mlir --sparse 0=csr -o libmodel.so
  spcc model.mlir --target aarch64-linux-gnu --static -o model
  spcc model.mlir --explain
  spcc run model.mlir --input a.mtx --input x.npy --output y.npy

Exit status: 0; 1 for a refused model or file, or a failed check; 2 for a wrong command line.)";

constexpr const char *kRunExamples = R"(Examples:
  spcc run model.mlir --input a.mtx --input x.npy --output y.npy
  spcc run model.mlir --sparse 0=csr --input a.mtx --input x.npy --repeat 100)";

/// An option that may be repeated, and takes one word each time.
CLI::Option *addList(CLI::App &app, const std::string &name, std::vector<std::string> &values,
                     const std::string &typeName, const std::string &help) {
  return app.add_option(name, values, help)->type_name(typeName)->allow_extra_args(false);
}

void addCompileOptions(CLI::App &app, Options &options) {
  PipelineOptions &pipeline = options.pipeline;
  app.add_option("model", options.model, "MHLO or StableHLO text, or - for standard input")
      ->type_name("FILE");
  app.add_option("--target", pipeline.triple, "x86_64-linux-gnu or aarch64-linux-gnu")
      ->type_name("TRIPLE")
      ->capture_default_str();
  app.add_option("--cpu", pipeline.cpu,
                 "An LLVM CPU name, or native. By default a build runs on every CPU\n"
                 "and picks its fastest variant, and `run` uses native")
      ->type_name("NAME");
  app.add_option("--name", options.name, "@f becomes the C function NAME_f; by default the stem")
      ->type_name("NAME");
  addList(app, "--sparse", pipeline.sparse, "[result]N=FORMAT",
          "Store argument or result N, from 0, as csr, csc, dcsr, coo, csf,\n"
          "bsrRxC or a full encoding")
      ->check(checkSparseRequest);
  auto setStorage = [&](const std::string &name) {
    pipeline.storage = name == "runtime" ? Storage::Runtime : Storage::Buffers;
  };
  app.add_option_function<std::string>(
         "--storage", setStorage, "Hold sparse values in buffers (the default), or in the runtime")
      ->type_name("buffers|runtime")
      ->check(CLI::IsMember({"buffers", "runtime"}).description(""));
  app.add_flag_callback(
      "--explain", [&] { pipeline.explanation = &llvm::outs(); },
      "Print the plan: formats, fusion and loop orders");
  app.add_flag("-g", options.hasLineTables, "Let perf and gdb name the model's lines");
  app.add_flag("--time-passes", options.timesPasses, "Print where compile time goes");
  app.add_flag("-v,--verbose", options.isVerbose, "Print each command that spcc runs");
}

std::vector<std::string> emitStages() {
  std::vector<std::string> names{kEmitHlo.str()};
  for (const Stage &stage : stages())
    names.push_back(stage.name.str());
  llvm::append_values(names, kEmitLlvm.str(), kEmitAssembly.str());
  return names;
}

void addBuildOptions(CLI::App &app, Options &options) {
  app.add_option("-o", options.output,
                 "X.o is an object; X.a and X.so carry the runtime; any other\n"
                 "name is a program with the options of `spcc run`")
      ->type_name("FILE");
  app.add_option("--header", options.header, "Write the C header")->type_name("FILE");
  app.add_flag("--static", options.isStatic, "Link a program statically");
  app.add_option("--emit", options.emit,
                 "Print the IR after a stage, or write it to -o:\n" +
                     llvm::join(emitStages(), ", "))
      ->type_name("STAGE")
      ->check(CLI::IsMember(emitStages()).description(""));
}

void addRunOptions(CLI::App &app, Options &options) {
  addList(app, "--input", options.inputs, "FILE",
          "The next argument: .mtx, .tns, .npy or .npz, gzipped or not");
  addList(app, "--output", options.outputs, "FILE",
          "The next result: .mtx, .tns or .npy. With none, print a summary");
  app.add_option("--repeat", options.repeat, "Call the model N more times, and time them")
      ->type_name("N")
      ->check(CLI::Range(int64_t{1}, std::numeric_limits<int64_t>::max()).description(""));
  app.add_flag("--freeze", options.freeze,
               "Let the model cache faster layouts of its inputs between calls");
}

void require(bool condition, const std::string &problem) {
  if (!condition)
    throw CLI::ValidationError(problem);
}

void settleTarget(Options &options) {
  PipelineOptions &pipeline = options.pipeline;
  llvm::Expected<const codegen::Target &> target = codegen::Target::find(pipeline.triple);
  if (!target)
    throw CLI::ValidationError("--target", toString(target.takeError()));
  pipeline.triple = target->triple();
  if (options.isRun && pipeline.cpu.empty() && target->isHost())
    pipeline.cpu = "native";
  if (llvm::Error error = target->checkCpu(pipeline.cpu))
    throw CLI::ValidationError("--cpu", toString(std::move(error)));
}

bool isIdentifier(const std::string &name) {
  return !name.empty() && !llvm::isDigit(name[0]) && name == codegen::toIdentifierPart(name);
}

void settleName(Options &options) {
  if (options.name.empty()) {
    std::string stem = codegen::toIdentifierPart(llvm::sys::path::stem(options.model));
    options.name = isIdentifier(stem) ? stem : "model_" + stem;
    if (options.model == "-")
      options.name = "model";
  }
  require(isIdentifier(options.name), "--name: '" + options.name +
                                          "' is no C name; use letters, digits and underscores, "
                                          "and do not start with a digit");
}

std::filesystem::path normalize(const std::string &path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored).lexically_normal();
}

void settle(Options &options) {
  require(!options.model.empty(), "name a model, such as model.mlir");
  require(options.isRun || !options.output.empty() || !options.header.empty() ||
              !options.emit.empty() || options.pipeline.explanation,
          "say what to make with -o, --header, --emit or --explain, or use `spcc run`");
  require(options.emit.empty() || (options.header.empty() && !options.isStatic),
          "--emit stops before there is anything for --header or --static");
  require(!options.isStatic || kindOfOutput(options.output) == OutputKind::Program,
          "--static is for a program: give -o a name without .o, .a or .so");
  require(options.header.empty() || normalize(options.header) != normalize(options.output),
          "-o and --header both name " + options.header);
  for (const std::string &path : {options.output, options.header})
    require(!llvm::sys::fs::equivalent(path, options.model), path + " would overwrite the model");
  require(!options.emit.empty() || !llvm::is_contained({".h", ".ll", ".mlir", ".s"},
                                                       llvm::sys::path::extension(options.output)),
          "-o " + options.output + " would be a program; for text, use --header or --emit");
  settleTarget(options);
  settleName(options);
}

} // namespace

std::variant<Options, ExitStatus> parseCommandLine(int argc, char **argv) {
  Options options;
  options.pipeline.triple = codegen::Target::host().triple();
  options.isRun = argc > 1 && std::string_view(argv[1]) == "run";

  CLI::App app;
  app.get_formatter()->column_width(28);
  app.set_version_flag("--version", "spcc " SPCC_VERSION " (LLVM " LLVM_VERSION_STRING ")");
  if (options.isRun) {
    app.name("spcc run")->description("Compiles a model, and runs it on files.");
    app.footer(kRunExamples);
    addRunOptions(app, options);
  } else {
    app.name("spcc")->description(
        "Compiles a sparse tensor program to native code. See also `spcc run --help`.");
    app.footer(kBuildExamples);
    addBuildOptions(app, options);
  }
  addCompileOptions(app, options);
  app.failure_message([](const CLI::App *app, const CLI::Error &error) {
    return "spcc: error: " + std::string(error.what()) + "\nSee `" + app->get_name() +
           " --help`.\n";
  });

  try {
    int skipped = options.isRun ? 1 : 0;
    app.parse(argc - skipped, argv + skipped);
    settle(options);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? kSuccess : kWrongCommandLine;
  }
  return options;
}

} // namespace spcc::driver
