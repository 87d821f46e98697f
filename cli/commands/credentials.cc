// The commands that make and withdraw credentials: credentials, grant, revoke and people.

#include "core/access/credentials.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <memory>

#include "cli/commands/cluster_options.h"
#include "cli/commands/cluster_output.h"
#include "cli/commands/commands.h"
#include "cli/terminal/output.h"
#include "core/access/people.h"
#include "core/access/tls.h"

namespace deme::cli {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kMaxDays = 36500;

struct CredentialsFlags {
  std::string out;
  std::vector<std::string> hosts;
  int64_t days = 3650;
};

struct File {
  fs::path path;
  std::string text;
  mode_t mode;
};

// Never replaces a file, and never leaves a secret readable by others, not even for a moment.
absl::Status Create(const File& file) {
  const int descriptor =
      open(file.path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file.mode);
  if (descriptor < 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        file.path.string(), ": ",
        errno == EEXIST ? "exists, and credentials are never overwritten" : std::strerror(errno)));
  }
  const bool whole = write(descriptor, file.text.data(), file.text.size()) ==
                     static_cast<ssize_t>(file.text.size());
  if (close(descriptor) == 0 && whole) return absl::OkStatus();
  unlink(file.path.c_str());
  return absl::DataLossError(absl::StrCat(file.path.string(), ": could not write it all"));
}

absl::Status MakeFiles(CredentialsFlags flags) {
  if (flags.days < 1 || flags.days > kMaxDays) {
    return absl::InvalidArgumentError(absl::StrCat("--days must be from 1 to ", kMaxDays));
  }
  flags.hosts.push_back(MachineName());
  DEME_ASSIGN_OR_RETURN(const Credentials all,
                        MakeCredentials(flags.hosts, static_cast<int>(flags.days)));
  const fs::path folder = flags.out;
  std::vector<File> files;
  for (const Role role : {Role::kCoordinator, Role::kWorker, Role::kClient}) {
    files.push_back(
        {folder / (RoleName(role) + ".credentials"), CredentialsText(ShareFor(role, all)), 0600});
  }
  files.push_back({folder / "authority.crt", all.authority, 0644});

  std::error_code ignored;  // Creating the first file reports it.
  if (fs::create_directories(folder, ignored))
    fs::permissions(folder, fs::perms::owner_all, ignored);
  for (size_t made = 0; made < files.size(); ++made) {
    if (absl::Status status = Create(files[made]); !status.ok()) {
      while (made > 0) fs::remove(files[--made].path, ignored);
      return status;
    }
  }
  Print(TableText({"file", "give it to"},
                  {{files[0].path, "the coordinator only"},
                   {files[1].path, "every machine that computes"},
                   {files[2].path, "whoever controls all jobs; `deme grant` makes a person's"},
                   {files[3].path, "browsers, to trust the dashboard (not secret)"}}));
  return absl::OkStatus();
}

struct PersonFlags {
  std::string name;
  std::string out;
  bool json = false;
  ClientFlags client;
};

absl::Status Grant(JobClient& client, const PersonFlags& flags) {
  DEME_RETURN_IF_ERROR(CheckPersonName(flags.name));
  DEME_ASSIGN_OR_RETURN(const ClientOptions options, flags.client.Read());
  if (!options.access.credentials) {
    return absl::InvalidArgumentError("give the cluster's client.credentials as --credentials");
  }
  File file = {flags.out.empty() ? flags.name + ".credentials" : flags.out, "", 0600};
  // A grant ends the person's earlier one, so it is first made sure that the file can be written.
  DEME_RETURN_IF_ERROR(Create(file));
  unlink(file.path.c_str());
  Credentials personal = *options.access.credentials;
  DEME_ASSIGN_OR_RETURN(personal.client_secret, client.Grant(flags.name));
  file.text = absl::StrCat("# For ", flags.name, ".\n", CredentialsText(personal));
  DEME_RETURN_IF_ERROR(Create(file));
  Note(absl::StrCat("Wrote ", file.path.string(), ". Give it to ", flags.name,
                    ", and to nobody else; any earlier one of theirs is void."));
  return absl::OkStatus();
}

absl::Status Revoke(JobClient& client, const PersonFlags& flags) {
  DEME_RETURN_IF_ERROR(CheckPersonName(flags.name));
  DEME_RETURN_IF_ERROR(client.Revoke(flags.name));
  Note(absl::StrCat("The credentials of ", flags.name, " are void. `deme jobs --owner ", flags.name,
                    "` lists their jobs, which go on."));
  return absl::OkStatus();
}

absl::Status ShowPeople(JobClient& client, const PersonFlags& flags) {
  DEME_ASSIGN_OR_RETURN(const v1::PersonList list, client.People());
  PrintPeople({list.people().begin(), list.people().end()}, flags.json);
  return absl::OkStatus();
}

}  // namespace

Command GrantCommand() {
  auto flags = std::make_shared<PersonFlags>();
  return ClientCommand(
      {.name = "grant",
       .summary = "Make credentials for one person, who then controls only their own jobs.",
       .examples = {"deme grant alice --credentials keys/client.credentials"},
       .options = {{"NAME", "", "The person, as jobs will show them.", &flags->name, true},
                   {"--out", "FILE", "The new file. By default NAME.credentials.", &flags->out}}},
      flags, Grant);
}

Command RevokeCommand() {
  auto flags = std::make_shared<PersonFlags>();
  return ClientCommand(
      {.name = "revoke",
       .summary = "Make a person's credentials void, at once.",
       .examples = {"deme revoke alice --credentials keys/client.credentials"},
       .options = {{"NAME", "", "The person, as `deme people` lists them.", &flags->name, true}}},
      flags, Revoke);
}

Command PeopleCommand() {
  auto flags = std::make_shared<PersonFlags>();
  return ClientCommand({.name = "people",
                        .summary = "List those who have personal credentials.",
                        .examples = {"deme people"},
                        .options = {JsonOption(&flags->json)}},
                       flags, ShowPeople);
}

Command CredentialsCommand() {
  auto flags = std::make_shared<CredentialsFlags>();
  return {.name = "credentials",
          .summary = "Make the certificates and secrets of a secured cluster.",
          .examples = {"deme credentials --out keys",
                       "deme credentials --out keys --host lab.example.org --host 10.0.0.5"},
          .options = {{"--out", "DIR", "The folder for the files.", &flags->out, true},
                      {"--host", "NAME",
                       "A name or IP address by which browsers reach the dashboard, besides "
                       "localhost and this machine's name. Workers and clients can use any.",
                       &flags->hosts},
                      {"--days", "N", "How long the certificates are valid.", &flags->days}},
          .run = [flags] { return MakeFiles(*flags); }};
}

}  // namespace deme::cli
