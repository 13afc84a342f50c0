phasor_room(USES core/sar/model core/formats/arrays)
