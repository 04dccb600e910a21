/// \file
/// The tensor maps and descriptors that a launch used, in words.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "check/anatomy/place.hpp"
#include "ptx/types.hpp"

namespace tw::sim {

struct InstructionDescriptor;
struct MatrixDescriptor;
struct MmaForm;
struct TensorMap;

struct Description {
  std::string kind;  ///< "tensor-map", "matrix-descriptor" or "instruction-descriptor".
  std::string text;
  std::set<Place> places;
};

class DescriptorLog {
 public:
  /// A copy through `map`, whose box lies at the address `shared`.
  void tensor_map(const Warp& warp, const TensorMap& map, uint64_t shared, bool is_load);
  /// An MMA reads `rows` rows of its operand 'A' or 'B'.
  void matrix(const Warp& warp, char operand, const MatrixDescriptor& descriptor, Type type, unsigned rows);
  /// A `tcgen05.mma`.
  void instruction(const Warp& warp, const InstructionDescriptor& descriptor, const MmaForm& form);

  /// In the order of first use.
  [[nodiscard]] std::vector<Description> descriptions() const;

 private:
  /// Uses that differ only in where they start in shared memory.
  struct Record {
    Description description;
    std::set<uint32_t> instructions;
    std::map<uint32_t, std::string> starts;
  };

  /// Null once there are too many to read.
  Record* open(const Warp& warp, const char* kind, const std::string& text);
  static void add_start(Record& record, const Warp& warp, uint64_t shared);

  std::vector<Record> records_;
  std::map<std::string, size_t> numbers_;
};

}  // namespace tw::sim
