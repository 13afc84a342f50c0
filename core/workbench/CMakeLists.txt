phasor_room(USES core/formats/arrays LIBRARIES nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
