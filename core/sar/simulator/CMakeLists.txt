phasor_room(USES core/sar/focusing core/formats/arrays core/formats/layers)
