#include "core/views/redaction.h"

#include <openssl/sha.h>

#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "absl/strings/escaping.h"
#include "core/experiment/experiment_node.h"
#include "core/experiment/formats/node_text.h"
#include "core/math/course_hash.h"
#include "core/views/json.h"
#include "core/views/traceback.h"

namespace deme::views {
namespace {

using input::Node;

// What stands around a path within a command or a message.
constexpr std::string_view kAroundPaths = " \t\n\"'`=:,;()[]{}<>|@";
constexpr char kCutFolders[] = "…";
// Stored failures are texts. In them a program's log comes last, and a name follows `kWorker`.
constexpr std::string_view kLogStart = "; its log ends: ";
constexpr std::string_view kWorker = "worker ";
constexpr const char* kBeforeNoName[] = {" a ",   " no ",   " the ", "other ",
                                         " its ", " this ", " one "};

// Where the next absolute path starts. The slashes of a web address start none.
size_t FindPath(std::string_view text, size_t from) {
  for (size_t at = from; (at = text.find('/', at)) != text.npos; ++at) {
    const std::string_view before = text.substr(0, at);
    const bool is_start = at == 0 || kAroundPaths.find(before.back()) != text.npos ||
                          before.ends_with("file://") || (at == 2 && text[0] == '-');
    if (is_start && at + 1 < text.size() && text[at + 1] != '/' && text[at + 1] != ' ') return at;
  }
  return text.npos;
}

// `text` after `cut` has seen its rest from each path on. That gives the path's size and its
// stand-in.
template <typename Cut>
std::string WithPathsCut(std::string_view text, const Cut& cut) {
  std::string kept;
  size_t done = 0;
  for (size_t at = 0; (at = FindPath(text, done)) != text.npos;) {
    const auto [size, stand_in] = cut(text.substr(at, PATH_MAX));
    kept.append(text.substr(done, at - done)).append(stand_in);
    done = at + size;
  }
  return kept.append(text.substr(done));
}

std::string_view FirstWord(std::string_view text) {
  return text.substr(0, text.find_first_of(kAroundPaths));
}

bool HasFolder(std::string_view path) { return path.find('/', 1) < path.size() - 1; }

// The last parts of a path that has a folder, from the slash before them.
std::string_view TailOf(std::string_view path, int parts) {
  size_t start = path.size() - 1;
  for (; parts > 0 && start > 0; --parts) start = path.rfind('/', start - 1);
  return path.substr(start);
}

// A file that travels with the job, as the experiment's writer spells it.
bool IsFile(const Node& node) {
  return node.key.empty() && node.items.size() == 2 && node.items[0].key == "name" &&
         (node.items[1].key == "text" || node.items[1].key == "base64");
}

Node FactsOf(Node file) {
  const Node written = std::move(file.items.back());
  file.items.pop_back();
  std::string bytes = written.text;
  if (written.key == "base64") absl::Base64Unescape(written.text, &bytes);
  std::string hash(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(hash.data()));
  file.Add("bytes", Node::Whole(bytes.size()));
  file.Add("sha256", Node::String(Hex(hash)));
  return file;
}

// Visits each file and each text outside the files.
void VisitLeaves(Node& node, const std::function<void(Node&)>& visit) {
  if (node.is_string || IsFile(node)) return visit(node);
  for (Node& item : node.items) VisitLeaves(item, visit);
}

void VisitTexts(Json& json, const std::function<void(std::string&)>& visit) {
  if (json.is_string()) visit(json.get_ref<std::string&>());
  if (!json.is_structured()) return;
  for (Json& item : json) VisitTexts(item, visit);
}

class RedactedSource final : public StretchSource {
 public:
  RedactedSource(const Redaction& redaction, const StretchSource& source)
      : redaction_(redaction), source_(source) {}

  absl::Status Scan(const ScanOptions& options, const Visitor& visit) const override {
    return source_.Scan(options, [&](const v1::Stretch& stretch) {
      if (stretch.failure().empty() && stretch.search().failures().empty()) return visit(stretch);
      v1::Stretch shown = stretch;
      shown.set_failure(redaction_.Cause(stretch.failure()));
      for (int i = 0; i < stretch.search().failures_size(); ++i) {
        v1::SearchRecord::Failure& failure = *shown.mutable_search()->mutable_failures(i);
        failure.set_cause(redaction_.Cause(failure.cause()));
      }
      return visit(shown);
    });
  }

 private:
  const Redaction& redaction_;
  const StretchSource& source_;
};

}  // namespace

Redaction::Redaction(const Design& design, const v1::JobStatus& status) : design_(design) {
  for (const v1::WorkerShare& worker : status.workers()) workers_.push_back(worker.name());
  std::ranges::sort(workers_, std::greater(), &std::string::size);

  std::set<std::string> paths;
  Node experiment = input::ExperimentNode(design.experiment(), input::Defaults::kWrite);
  VisitLeaves(experiment, [&](const Node& leaf) {
    has_files_ |= IsFile(leaf);
    const std::string_view text = leaf.text;
    for (size_t at = 0; (at = FindPath(text, at)) != text.npos; ++at) {
      // A text that is a path from its start may have spaces in it.
      const bool is_whole = at == 0 && text.size() < PATH_MAX;
      const std::string_view path = is_whole ? text : FirstWord(text.substr(at, PATH_MAX));
      if (HasFolder(path)) paths.emplace(path);
    }
  });
  for (int parts = 1; !paths.empty(); ++parts) {
    std::map<std::string, int, std::less<>> uses;
    for (const std::string& path : paths) ++uses[std::string(TailOf(path, parts))];
    std::erase_if(paths, [&](const std::string& path) {
      const auto use = uses.find(TailOf(path, parts));
      return use->second == 1 && paths_.emplace(path, kCutFolders + use->first).second;
    });
  }
}

std::string Redaction::WithKnownPathsCut(std::string_view text) const {
  return WithPathsCut(text, [this](std::string_view rest) -> std::pair<size_t, std::string> {
    for (size_t size = rest.size(); size != rest.npos;
         size = rest.find_last_of(kAroundPaths, size - 1)) {
      if (const auto known = paths_.find(rest.substr(0, size)); known != paths_.end()) {
        return {size, known->second};
      }
    }
    return {1, "/"};
  });
}

std::string Redaction::Cause(std::string text) const {
  if (const size_t log = text.find(kLogStart); log != text.npos) {
    const std::string exception = ExceptionIn(text.substr(log + kLogStart.size()));
    text.resize(log);
    if (!exception.empty()) absl::StrAppend(&text, " (", exception, ")");
  }
  for (size_t at = 0; (at = text.find(kWorker, at)) != text.npos; at += kWorker.size()) {
    const std::string before = " " + text.substr(0, at);
    const std::string_view after = std::string_view(text).substr(at + kWorker.size());
    if (std::ranges::any_of(kBeforeNoName,
                            [&](const char* word) { return before.ends_with(word); })) {
      continue;
    }
    // A job does not list every worker by name, but one that it does may have spaces in its name.
    size_t size = std::min(after.find_first_of(" ,;)"), after.size());
    if (after.substr(0, size).ends_with(':')) --size;
    const auto listed = std::ranges::find_if(
        workers_, [&](const std::string& name) { return after.starts_with(name); });
    if (listed != workers_.end()) size = std::max(size, listed->size());
    text.replace(at, kWorker.size() + size, "a worker");
  }
  return WithPathsCut(WithKnownPathsCut(text), [](std::string_view rest) {
    const std::string_view path = FirstWord(rest);
    return std::pair(path.size(), HasFolder(path) ? kCutFolders + std::string(TailOf(path, 1))
                                                  : std::string(path));
  });
}

std::unique_ptr<StretchSource> Redaction::Results(const StretchSource& source) const {
  return std::make_unique<RedactedSource>(*this, source);
}

std::string Redaction::View(std::string json) const {
  if (paths_.empty()) return json;
  Json view = Json::parse(json);
  VisitTexts(view, [this](std::string& text) { text = WithKnownPathsCut(text); });
  return JsonText(view);
}

std::string Redaction::Experiment(std::string json) const {
  if (paths_.empty() && !has_files_) return json;
  const auto settings = [this](input::Defaults defaults, const auto& file_as) {
    Node experiment = input::ExperimentNode(design_.experiment(), defaults);
    VisitLeaves(experiment, [&](Node& leaf) {
      if (leaf.is_string) {
        leaf.text = WithKnownPathsCut(leaf.text);
      } else {
        leaf = file_as(leaf);
      }
    });
    return experiment;
  };
  Json view = Json::parse(json);
  view["json"] = input::IndentedJson(settings(input::Defaults::kWrite, FactsOf));
  // By their names, so that it runs again beside those files.
  view["yaml"] = input::IndentedYaml(settings(input::Defaults::kLeaveOut, [](const Node& file) {
    return Node::String(file.items[0].text);
  }));
  view["is_redacted"] = true;
  return JsonText(view);
}

}  // namespace deme::views
