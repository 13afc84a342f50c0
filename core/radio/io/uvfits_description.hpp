#pragma once

// What a UVFITS file's header and tables say about its samples.

#include "core/radio/io/phase_centre.hpp"
#include "core/radio/io/uvfits_header.hpp"

namespace phasor::radio {

/// A row of the AIPS SU table, or the header's one source.
struct UvfitsSource {
    int id = 1;
    std::string name;
    std::optional<SkyPosition> position;
    std::optional<double> equinox;
    std::vector<double> frequency_offsets; ///< for each IF
    std::vector<double> rest_frequencies;
    bool moves = false;
};

/// A row of the AIPS FQ table. Both lists have a number for each IF.
struct FrequencySetup {
    int id = 1;
    std::vector<double> offsets; ///< from the FREQ axis
    std::vector<double> steps;   ///< from one channel to the next
};

class UvfitsDescription {
public:
    /// Leaves the file at its primary header.
    UvfitsDescription(const FitsFile& file, const UvfitsHeader& header);

    [[nodiscard]] const UvfitsSource& source(int id) const;
    /// One for each IF of each set-up, with no rows yet.
    [[nodiscard]] std::vector<SpectralWindow> windows(int source_id) const;
    /// The telescope, its place, and the spectral frame and line. Its notes name what is not applied.
    [[nodiscard]] ObservationInfo info(int source_id) const;
    [[nodiscard]] StoredCentre centre(int source_id, std::optional<double> mjd) const;

    std::vector<UvfitsSource> sources;
    bool has_source_table = false;
    std::vector<FrequencySetup> setups;
    std::optional<double> reference_mjd; ///< the midnight from which tables count their days
    double seconds_ahead_of_utc = 0;

private:
    void read_primary_header(const FitsFile& file, const UvfitsHeader& header);
    void read_sources(const FitsFile& file);
    void read_setups(const FitsFile& file, const UvfitsHeader& header);
    void read_array(const FitsFile& file);
    void name_unapplied_tables(const FitsFile& file);

    UvfitsAxis frequency_;
    std::size_t bands_;
    std::string system_; ///< RADESYS, or GALACTIC
    ObservationInfo info_;
};

} // namespace phasor::radio
