#include "core/owners.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "core/missing.h"
#include "core/text.h"

namespace neural {
namespace {

using WordList = std::span<const std::string_view>;

constexpr auto kOwnerWords = std::to_array<std::string_view>(
    {"account",  "acct",         "applicant",    "article",   "author",     "borrower", "buyer",
     "caller",   "conversation", "client",       "cust",      "customer",   "doc",      "document",
     "employee", "household",    "iban",         "login",     "member",     "mrn",      "patient",
     "person",   "participant",  "policyholder", "requester", "respondent", "reviewer", "sender",
     "session",  "speaker",      "ssn",          "student",   "subscriber", "thread",   "user",
     "visitor",  "writer"});
// Alone these are as often something else: the subject of a letter, an age group, a kind of device.
constexpr auto kOwnerWordsWithId =
    std::to_array<std::string_view>({"card", "chat", "contact", "cookie", "device", "driver",
                                     "family", "group", "guest", "owner", "player", "subject"});
// The commonest of them in German, Dutch, French, Spanish, Portuguese and Italian.
constexpr auto kOwnerWordsAbroad = std::to_array<std::string_view>(
    {"benutzer", "cliente", "compte", "conta", "cuenta", "gebruiker", "klant", "konto", "kunde",
     "kunden", "mitglieds", "paciente", "patienten", "paziente", "usuario", "utente",
     "utilisateur"});
// These own rows where a number follows, as in "card_no".
constexpr auto kNumberedWords =
    std::to_array<std::string_view>({"card", "cc", "creditcard", "loyalty", "loyaltycard"});
constexpr auto kNumberEndings =
    std::to_array<std::string_view>({"id", "no", "nr", "nbr", "num", "number", "nummer", "numero"});
constexpr auto kOwnerEndings = std::to_array<std::string_view>(
    {"", "id", "uuid", "guid", "key", "no", "nr", "nbr", "num", "number", "nummer", "code", "ref",
     "name", "hash", "handle", "login", "address"});
constexpr auto kContactWords =
    std::to_array<std::string_view>({"email", "mail", "phone", "telephone", "tel", "mobile",
                                     "mobilephone", "cellphone", "msisdn", "ip"});
// The addresses of one's own side are few, and come again.
constexpr auto kOwnSideWords = std::to_array<std::string_view>(
    {"agent", "assignee", "dest", "destination", "dst", "server", "support", "team", "to"});

enum class OwnerName : uint8_t { kNone, kPerson, kContact, kFrom };

bool IsAmong(WordList words, std::string_view word) { return std::ranges::count(words, word) > 0; }

bool IsWordWithEnding(std::string_view name, WordList words, WordList endings) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return name.starts_with(word) && IsAmong(endings, name.substr(word.size()));
  });
}

OwnerName OwnerNameOf(std::string_view column) {
  constexpr auto kId = std::to_array<std::string_view>({"id", "uuid"});
  constexpr auto kLeadingIds = std::to_array<std::string_view>({"id", "numero", "codigo"});
  const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  column = column.substr(column.rfind('.') + 1);
  std::string name = Lowercase(column);
  std::erase_if(name, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
  if (IsWordWithEnding(name, kOwnerWords, kOwnerEndings) ||
      IsWordWithEnding(name, kOwnerWordsAbroad, kOwnerEndings) ||
      IsWordWithEnding(name, kNumberedWords, kNumberEndings) ||
      IsWordWithEnding(name, kLeadingIds, kOwnerWords) ||
      IsWordWithEnding(name, kLeadingIds, kOwnerWordsAbroad) ||
      IsWordWithEnding(name, kOwnerWordsWithId, kId)) {
    return OwnerName::kPerson;
  }
  if (name == "from" || name == "fromaddress" || name == "replyto") return OwnerName::kFrom;
  // Any words may come first, as in "billing_account_id" and "homePhone".
  for (size_t i = 0, letters = 0; i < column.size(); ++i) {
    constexpr std::string_view kSeparators = "_- ";
    if (kSeparators.find(column[i]) != std::string_view::npos) continue;
    const std::string_view before = std::string_view(name).substr(0, letters++);
    const bool begins_word = i == 0 || kSeparators.find(column[i - 1]) != std::string_view::npos ||
                             (is_lower(column[i - 1]) && is_upper(column[i])) ||
                             IsAmong(kOwnerWords, before);
    if (!begins_word) continue;
    if (IsAmong(kOwnSideWords, before)) break;
    const std::string_view rest = std::string_view(name).substr(before.size());
    if (IsWordWithEnding(rest, kOwnerWords, kId)) return OwnerName::kPerson;
    if (IsWordWithEnding(rest, kContactWords, kOwnerEndings)) {
      return rest.ends_with("id") ? OwnerName::kPerson : OwnerName::kContact;
    }
  }
  return OwnerName::kNone;
}

// A telephone number is longer than any count of calls.
bool IsAnAmount(std::string_view cell) {
  const std::optional<double> number = WholeTextAsNumber(cell);
  return number && std::abs(*number) < 100'000;
}

}  // namespace

bool NamesAnOwner(std::string_view column) { return OwnerNameOf(column) != OwnerName::kNone; }

bool MayHoldOwners(std::string_view column, size_t rows,
                   const std::function<std::string_view(size_t)>& cell_at) {
  constexpr size_t kCellsLookedAt = 1'000;
  const OwnerName name = OwnerNameOf(column);
  if (name == OwnerName::kNone || name == OwnerName::kPerson) return name == OwnerName::kPerson;
  size_t filled = 0;
  size_t fitting = 0;
  for (size_t row = 0; row < rows && filled < kCellsLookedAt; ++row) {
    const std::string_view cell = Trimmed(cell_at(row));
    if (IsMissing(cell)) continue;
    ++filled;
    const bool fits =
        name == OwnerName::kFrom ? cell.find('@') != std::string_view::npos : !IsAnAmount(cell);
    fitting += fits ? 1 : 0;
  }
  return 10 * fitting > filled;
}

}  // namespace neural
