// Finds loops: runs of statements that repeat with other offsets, scalars or storages.
#pragma once

#include "schedule/loops/listing.hpp"

namespace vsip::impl::loops
{

inline constexpr int longest_body = 32;
inline constexpr int fewest_iterations = 4;

/// Each *column* of its locations keeps to one storage, or else has the same offset in a storage
/// that is the iteration's own. Columns that share a storage in one iteration do so in all.
struct Loop
{
  Listing const* listing;
  int first;
  /// The statements in the body.
  int period;
  int iterations = 0;
  /// Whether the offsets of each column have a constant step.
  bool is_affine = true;

  int end() const { return first + period * iterations; }
  int columns() const { return location_at(first + period) - location_at(first); }
  int value_columns() const { return value_at(first + period) - value_at(first); }

  Location const* locations(int iteration) const
  {
    return listing->locations.data() + location_at(first + iteration * period);
  }
  Value_bytes const* values(int iteration) const
  {
    return listing->values.data() + value_at(first + iteration * period);
  }
  bool changes_storage(int column) const
  {
    return locations(0)[column].slot != locations(1)[column].slot;
  }

private:
  int location_at(int statement) const { return listing->start_of(statement).first_location; }
  int value_at(int statement) const { return listing->start_of(statement).first_value; }
};

class Loop_finder
{
public:
  Loop_finder(Listing const& listing, Slots const& slots) : listing_(listing), slots_(slots) {}

  /// The best affine loop that starts with that statement.
  std::optional<Loop> affine_at(int first);
  /// One with any offsets, if affine loops would cut it into many pieces.
  std::optional<Loop> irregular_at(int first, std::optional<Loop> const& affine);
  bool ends_within_body(Loop const&) const;
  /// How many statements to skip so that the fewest values pass from one iteration to the next.
  /// Recording may have begun in the middle of a body.
  int phase_of(Loop const&) const;

private:
  /// The statements, up to `most`, that have the pattern of the one a period before.
  int count_repeats(int first, int period, int most) const;
  /// The loop with all its iterations, up to `most`.
  Loop extended(Loop, int most);

  Listing const& listing_;
  Slots const& slots_;

  struct Sighting
  {
    int search = 0;
    int column = 0;
  };

  /// For each slot, the last search that met it.
  std::vector<Sighting> sightings_;
  int searches_ = 0;
};

} // namespace vsip::impl::loops
