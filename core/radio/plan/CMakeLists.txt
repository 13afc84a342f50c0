phasor_room(USES core/radio/data)
