phasor_room(USES core/radio/gridding)
