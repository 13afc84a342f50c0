#pragma once
// An input may consist of several files.

#include <filesystem>
#include <optional>
#include <vector>

namespace phasor {

/// For a header, such as ENVI's .hdr, the file that it describes. Any other path is returned as it is.
std::filesystem::path data_file_of(const std::filesystem::path& path);

/// The headers beside a file that would tell its layout.
std::vector<std::filesystem::path> headers_of(const std::filesystem::path& path);

/// Those beside an image that add to its whole name, such as its .aux.xml.
std::vector<std::filesystem::path> side_files_of(const std::filesystem::path& image);

/// Those beside an image in which a GIS looks for its place. Another image with the same stem may share them.
std::vector<std::filesystem::path> world_files_of(const std::filesystem::path& image);

/// Where the Q of a file such as i_VV.img would be, or the I of q_VV.img.
std::optional<std::filesystem::path> other_half_of(const std::filesystem::path& path);

/// The file, a folder's entries, side files, the other half and a VRT's sources. It is quick enough for every run.
std::vector<std::filesystem::path> evident_files_of(const std::filesystem::path& path);

/// Those, and all that only opening the input reveals. It never fails: the reader will say what is wrong.
std::vector<std::filesystem::path> all_files_of(const std::filesystem::path& path);

} // namespace phasor
