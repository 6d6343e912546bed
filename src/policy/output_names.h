#pragma once

// The columns that `apply`, `predict` and a policy's SQL write, and `audit` reads.
namespace neural {

inline constexpr const char* kPredictionColumn = "prediction";
inline constexpr const char* kConfidenceColumn = "confidence";
inline constexpr const char* kDecisionColumn = "decision";
inline constexpr const char* kAcceptedColumn = "accepted";
inline constexpr const char* kUnusualColumn = "unusual";
inline constexpr const char* kSampleColumn = "audit";
inline constexpr const char* kDrawColumn = "audit_draw";
inline constexpr const char* kTimeColumn = "decided_at";

}  // namespace neural
