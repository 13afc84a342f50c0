phasor_room(USES core/formats/arrays)
