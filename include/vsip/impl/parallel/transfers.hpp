// What inline code asks of the compiled library for distributed views.
#pragma once

#include <vsip/impl/parallel/ownership.hpp>

#include <memory>
#include <optional>

namespace vsip::impl
{

/// A view, as one processor knows it.
struct Holding
{
  Ownership ownership;
  /// This processor's subblock, and the offset in it of each local index of the block.
  Storage_ref storage;
  Linear<max_rank> layout;
  std::size_t element_size = 0;
};

/// Values in one storage of this processor.
struct Local_values
{
  Storage_ref storage;
  Full_sizes sizes{};
  Linear<max_rank> layout;
};

using Shared_holding = std::shared_ptr<Holding const>;

Shared_holding share_holding(Holding);
Shared_holding subview_of(Holding const&, Affine<max_rank, max_rank> const&);
/// Of complex values.
Shared_holding part_of(Holding const&, bool is_imaginary);
/// New values, unspecified. The ownership suits.
Shared_holding allocate_holding(Ownership const&, std::size_t element_size);

/// This processor's part, where it is. None if its elements are unevenly spaced there.
std::optional<Local_values> find_own_part(Holding const&);
/// Likewise, for local(): it throws std::invalid_argument if they are.
Local_values own_part(Holding const&);
void write_own_part(Holding const&, Local_values const&);
/// The function's value, as a std::int64_t, at each index of this processor's part of the frame.
Local_values own_positions(Ownership const& frame, Linear<max_rank> const&);
void put_distributed(Holding const&, Full_point const&, void const* value);

// The rest communicate, at once. Every processor of the maps' sets must call them. Another may call
// `fetch`. The others throw std::invalid_argument there, because no processor sends it anything.

/// The source's values at this processor's part of the frame. They stay where they are if they can.
/// If they must be copied, that may be to `place`.
Local_values fetch(Holding const& source, Ownership const& frame,
                   Local_values const* place = nullptr);

/// All of the source's values.
Local_values gather_whole(Holding const& source);

void get_distributed(Holding const&, Full_point const&, void* value);

/// A result for each part that is not empty, on the host. The positions count through the whole
/// view in row-major order, and rise.
struct Shared_results
{
  Local_values values;
  std::vector<std::int64_t> positions;
};

/// For the processors of all the `operands`. `value` is null if this one's part of the frame is
/// empty. `position` counts through that part.
Shared_results share_results(char const* call, std::vector<Partition const*> const& operands,
                             Ownership const& frame, int kind, std::size_t value_size,
                             void const* value, std::int64_t position);

/// For a handler: ends every processor with the exception's message, since the others would wait.
[[noreturn]] void end_job_with_exception() noexcept;

} // namespace vsip::impl
