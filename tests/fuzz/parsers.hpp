#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace phasor::test {

/// Gives all but the first byte to the parser that the first byte picks. A refusal is an Error, which is caught; any
/// other outcome but a result is a fault.
void feed_parser(std::string_view bytes);

/// Inputs that the parsers accept.
std::vector<std::string> parser_seeds();

} // namespace phasor::test
